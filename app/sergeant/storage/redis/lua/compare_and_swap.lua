-- Replaces documents that are unchanged since they were read. Returns 1 or 0 for each.
-- ARGV: the suffix of channel names, the number of channels to notify and their names, then for each document:
-- key, expected etag ('' if absent), new value ('' deletes), message to publish ('' for none),
-- and the number of accompanying commands, each as a length and its arguments.
-- Globals are copied to locals and numbers are passed as text, since this loop runs for every move.
local ARGV, call, unpack = ARGV, redis.call, unpack
local suffix, channel_count = ARGV[1], ARGV[2] + 0
local stored, index, last = {}, channel_count + 3, #ARGV
while index <= last do
  local key, value, message, command_count = ARGV[index], ARGV[index + 2], ARGV[index + 3], ARGV[index + 4] + 0
  local unchanged = call('GETRANGE', key, '0', '8') == ARGV[index + 1]
  index = index + 5
  if unchanged then
    local channel = key .. suffix
    local denial = not checked.SPUBLISH and check_permission('SPUBLISH', channel, '')
      or check_commands(index, command_count)
    if denial then return denial end
    if value == '' then call('DEL', key) else call('SET', key, value) end
    if message ~= '' then call('SPUBLISH', channel, message .. value) end
  end
  for _ = 1, command_count do
    local length = ARGV[index] + 0
    if unchanged then call(unpack(ARGV, index + 1, index + length)) end
    index = index + length + 1
  end
  stored[#stored + 1] = unchanged and 1 or 0
end
for i = 3, channel_count + 2 do call('SPUBLISH', ARGV[i] .. suffix, '') end
return stored
