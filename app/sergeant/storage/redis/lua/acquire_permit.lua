-- A token bucket (GCRA). ARGV: key, the cost and the bucket's capacity, both in microseconds, and 1 to force.
-- The key holds the time at which the bucket is full. Returns 0 and charges the cost, or else the microseconds to wait.
local clock = redis.call('TIME')
local now, cost, capacity = clock[1] * 1e6 + clock[2], tonumber(ARGV[2]), tonumber(ARGV[3])
local used = math.max((tonumber(redis.call('GET', ARGV[1])) or 0) - now, 0)
if ARGV[4] == '1' then
  used = math.min(used, capacity) + cost
else
  -- The cap bounds the wait after Redis's clock has stepped back.
  used = math.min(used, 2 * capacity) + cost
  if cost > 0 and used > capacity then return used - capacity end
end
redis.call('SET', ARGV[1], string.format('%d', now + used), 'PX', math.max(1, math.ceil(used / 1000)))
return 0
