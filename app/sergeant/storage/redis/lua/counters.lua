-- ARGV: the number of moves in these increments, then pairs of a counter's name and its increment. Moves are also
-- counted per second, briefly. With no ARGV, returns {recent moves, the window in seconds}.
local WINDOW_S = 10
local second = tonumber(redis.call('TIME')[1])
for index = 2, #ARGV, 2 do redis.call('HINCRBY', KEYS[1] .. 'totals', ARGV[index], ARGV[index + 1]) end
if ARGV[1] then
  redis.call('INCRBY', KEYS[1] .. 'moves:' .. second, ARGV[1])
  redis.call('EXPIRE', KEYS[1] .. 'moves:' .. second, 2 * WINDOW_S)
  return
end
local moves = 0
for age_s = 1, WINDOW_S do moves = moves + (redis.call('GET', KEYS[1] .. 'moves:' .. (second - age_s)) or 0) end
return {moves, WINDOW_S}
