-- ARGV: the number of bytes after which to stop, then for each document its key and the key of its list ('' for none).
-- Returns {document, list} for as many as fit.
local remaining_bytes, documents = tonumber(ARGV[1]), {}
for at = 2, #ARGV, 2 do
  local blob, items = redis.call('GET', ARGV[at]) or '', {}
  if ARGV[at + 1] ~= '' then items = redis.call('LRANGE', ARGV[at + 1], 0, -1) end
  documents[#documents + 1] = {blob, items}
  remaining_bytes = remaining_bytes - #blob
  for _, item in ipairs(items) do remaining_bytes = remaining_bytes - #item end
  if remaining_bytes <= 0 then break end
end
return documents
