-- A player's endings in a shard are the ids of their finished matches, concatenated in order. Archived ids are trimmed
-- from the front and replaced by a header: their count, zero-padded to the length of an id. No id starts with 0.
local ID_LENGTH = 12

-- Returns the number of endings that have been trimmed, the number in all, and the header's length.
local function count_endings(key)
  local length = redis.call('STRLEN', key)
  local header = length > 0 and redis.call('GETRANGE', key, 0, ID_LENGTH - 1) or ''
  if header:sub(1, 1) ~= '0' then return 0, length / ID_LENGTH, 0 end
  return tonumber(header), tonumber(header) + length / ID_LENGTH - 1, ID_LENGTH
end
