-- ARGV: a sorted set of players scored by the game time of their last activity, its TTL in ms, and the active players.
-- Returns the players that were added, and those that expired.
local now, last_seen, added = read_clock().game, ARGV[1], {}
for index = 3, #ARGV do
  if redis.call('ZADD', last_seen, now, ARGV[index]) == 1 then added[#added + 1] = ARGV[index] end
end
local expired = redis.call('ZRANGEBYSCORE', last_seen, '-inf', now - ARGV[2], 'LIMIT', 0, 1000)
if #expired > 0 then redis.call('ZREM', last_seen, unpack(expired)) end
return {added, expired}
