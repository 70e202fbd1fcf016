-- ARGV[1]: the suffix of channel names. Checks a sample of the commands that Sergeant sends, and writes nothing.
local key = KEYS[1] .. 'permissions'
for _, command in ipairs({
  {'SPUBLISH', key .. ARGV[1], ''}, {'SSUBSCRIBE', key .. ARGV[1]}, {'WAIT', 0, 0},
  {'GET', key}, {'SET', key, ''}, {'DEL', key}, {'EXPIRE', key, 0}, {'HSET', key, '', ''}, {'RPUSH', key, ''},
  {'SADD', key, ''}, {'ZADD', key, 0, ''}, {'XADD', key, '*', '', ''},
}) do
  local denial = check_permission(unpack(command))
  if denial then return denial end
end
