-- ARGV: for each job its type, payload and score. Removes each, unless it has been enqueued or leased again since.
for index = 1, #ARGV, 3 do
  local jobs = KEYS[1] .. 'jobs:' .. ARGV[index]
  if tonumber(redis.call('ZSCORE', jobs, ARGV[index + 1])) == tonumber(ARGV[index + 2]) then
    redis.call('ZREM', jobs, ARGV[index + 1])
  end
end
