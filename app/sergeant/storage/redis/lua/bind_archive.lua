-- ARGV: the binding's key, its expected value ('' if absent), its new value, the format's key and this format.
-- Returns 1 if the binding was replaced.
if (redis.call('GET', ARGV[1]) or '') ~= ARGV[2] then return 0 end
redis.call('SET', ARGV[1], ARGV[3])
if (tonumber(redis.call('GET', ARGV[4])) or 0) < tonumber(ARGV[5]) then redis.call('SET', ARGV[4], ARGV[5]) end
return 1
