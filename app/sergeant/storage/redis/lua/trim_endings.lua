-- ARGV: keys of endings. Trims from each the leading ids whose tables have left Redis.
for _, key in ipairs(ARGV) do
  local trimmed_count, _, header_length = count_endings(key)
  local ids, offset = redis.call('GETRANGE', key, header_length, -1), 0
  while offset < #ids and redis.call('EXISTS', KEYS[1] .. 'table:' .. ids:sub(offset + 1, offset + ID_LENGTH)) == 0 do
    offset = offset + ID_LENGTH
  end
  if offset > 0 then
    redis.call('SET', key, string.format('%012d', trimmed_count + offset / ID_LENGTH) .. ids:sub(offset + 1))
  end
end
