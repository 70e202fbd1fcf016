-- Leases due jobs. A job's score is its due time * 32 + the number of times it has been leased.
-- ARGV: the maximum lease in ms, then for each job type: its name, 1 if it uses game time, its first lease in ms
-- and the maximum number of jobs. Returns {type name, payload, due time, new score} for each leased job.
local max_lease_ms = tonumber(ARGV[1])
local now, leased = read_clock(), {}
for index = 2, #ARGV, 4 do
  local jobs = KEYS[1] .. 'jobs:' .. ARGV[index]
  -- Only game time that a heartbeat has confirmed can expire a clock.
  local time = ARGV[index + 1] == '1' and now.confirmed or now.wall
  local due = redis.call('ZRANGEBYSCORE', jobs, '-inf', time * 32 + 31, 'WITHSCORES', 'LIMIT', 0, ARGV[index + 3])
  for i = 1, #due, 2 do
    local attempts = due[i + 1] % 32
    local score = (time + math.min(ARGV[index + 2] * 2 ^ attempts, max_lease_ms)) * 32 + math.min(attempts + 1, 31)
    redis.call('ZADD', jobs, score, due[i])
    leased[#leased + 1] = {ARGV[index], due[i], math.floor(due[i + 1] / 32), score}
  end
end
return leased
