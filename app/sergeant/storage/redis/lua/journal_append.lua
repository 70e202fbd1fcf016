-- Appends an entry to a journal and returns it. An entry is a format byte, its seq and time as doubles, and its body.
-- ARGV: journal, maximum length, TTL in seconds (0 for none), format byte, body,
-- the number of latest entries to search for a duplicate body, an idempotency key ('' for none), and the channel.
local journal, body, search_count, request = ARGV[1], ARGV[5], tonumber(ARGV[6]), ARGV[7]
local original = request ~= '' and redis.call('GET', request)
if original then return original end
if search_count > 0 then
  for _, entry in ipairs(redis.call('LRANGE', journal, -search_count, -1)) do
    if entry:sub(18) == body then return entry end
  end
end

local denial = check_permission('SPUBLISH', ARGV[8], '') or check_permission('LTRIM', journal, 0, 0)
  or check_permission('EXPIRE', journal, 0) or check_permission('SET', journal, '')
if denial then return denial end

-- The first seq is the time, so that a journal that expires and is created again reuses no seq.
local now, last = read_clock().wall, redis.call('LINDEX', journal, -1)
local entry = ARGV[4] .. struct.pack('>dd', last and struct.unpack('>d', last, 2) + 1 or now, now) .. body
redis.call('RPUSH', journal, entry)
redis.call('LTRIM', journal, -ARGV[2], -1)
if ARGV[3] ~= '0' then redis.call('EXPIRE', journal, ARGV[3]) end
if request ~= '' then redis.call('SET', request, entry, 'EX', 86400) end
redis.call('SPUBLISH', ARGV[8], entry:sub(2, 17))
return entry
