-- ARGV: journal, 'after', 'before' or 'clear', a seq, and the maximum number of entries.
-- Returns the journal's first and last seq, and the entries just after or before the given seq.
-- 'after' an unknown seq returns the first entries. 'clear' returns that entry and removes its body.
local journal, mode, seq, max_count = ARGV[1], ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])
local length = redis.call('LLEN', journal)
if length == 0 then return {0, 0, {}} end
local first = struct.unpack('>d', redis.call('LINDEX', journal, 0), 2)
local index, entries = seq - first, {}
local exists = index >= 0 and index < length

if mode == 'after' and max_count > 0 then
  local start = exists and index + 1 or 0
  entries = redis.call('LRANGE', journal, start, start + max_count - 1)
elseif mode == 'before' and index > 0 then
  local stop = math.min(index, length)
  entries = redis.call('LRANGE', journal, math.max(0, stop - max_count), stop - 1)
elseif mode == 'clear' and exists then
  entries = {redis.call('LINDEX', journal, index)}
  redis.call('LSET', journal, index, entries[1]:sub(1, 17))
end
return {first, first + length - 1, entries}
