-- Runs commands if the given documents are all unchanged, and returns 1 if it did.
-- ARGV: the number of commands, the number of documents, each document's key and etag ('' if absent),
-- then each command as a length and its arguments.
local index = 3 + 2 * ARGV[2]
for guard = 3, index - 1, 2 do
  if redis.call('GETRANGE', ARGV[guard], 0, 8) ~= ARGV[guard + 1] then return 0 end
end
local denial = check_commands(index, tonumber(ARGV[1]))
if denial then return denial end
while index <= #ARGV do
  local length = tonumber(ARGV[index])
  redis.call(unpack(ARGV, index + 1, index + length))
  index = index + length + 1
end
return 1
