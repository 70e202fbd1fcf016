-- ARGV: keys. Returns game time, wall time and their values.
local now = read_clock()
return {now.game, now.wall, #ARGV > 0 and redis.call('MGET', unpack(ARGV)) or {}}
