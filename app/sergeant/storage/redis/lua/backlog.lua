-- ARGV: the maximum number of jobs to list, then for each job type: its name, 1 if it uses game time, and the maximum
-- lease in ms. Returns for each type {its current time, the number due, the earliest jobs as payload and score}.
local now, results = read_clock(), {}
for index = 2, #ARGV, 3 do
  local jobs, time = KEYS[1] .. 'jobs:' .. ARGV[index], ARGV[index + 1] == '1' and now.confirmed or now.wall
  local earliest = redis.call('ZRANGEBYSCORE', jobs, '-inf', (time + ARGV[index + 2]) * 32 + 31, 'WITHSCORES', 'LIMIT', 0, ARGV[1])
  results[#results + 1] = {time, redis.call('ZCOUNT', jobs, '-inf', time * 32 + 31), earliest}
end
return results
