-- ARGV: a process's name and its report, to store. With no ARGV, returns {ms since its last report, report} for each
-- process that has reported recently.
local REPORT_TTL_MS = 60000
local report_times, reports, now = KEYS[1] .. 'alive', KEYS[1] .. 'alive:reports', read_clock().wall
if ARGV[1] then
  redis.call('ZADD', report_times, now, ARGV[1])
  redis.call('HSET', reports, ARGV[1], ARGV[2])
  for _, name in ipairs(redis.call('ZRANGEBYSCORE', report_times, '-inf', now - REPORT_TTL_MS)) do
    redis.call('ZREM', report_times, name)
    redis.call('HDEL', reports, name)
  end
  return
end
local names, results = redis.call('ZRANGE', report_times, 0, -1, 'WITHSCORES'), {}
for index = 1, #names, 2 do
  results[#results + 1] = {now - names[index + 1], redis.call('HGET', reports, names[index])}
end
return results
