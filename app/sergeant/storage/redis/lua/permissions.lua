-- Redis doesn't roll back a script that an ACL stops halfway, so a script checks its commands before its first write.
local checked = {}

-- Returns an error reply if the user may not run the command. Each command name is checked once per script.
local function check_permission(name, ...)
  if checked[name] then return end
  checked[name] = true
  if not redis.acl_check_cmd(name, ...) then
    return redis.error_reply('DENIED The Redis user may not run ' .. name .. ' on ' .. (...) .. '.')
  end
end

-- Checks `count` commands that start at ARGV[index], each as a length and its arguments.
local function check_commands(index, count)
  for _ = 1, count do
    local length = tonumber(ARGV[index])
    if not checked[ARGV[index + 1]] then
      local denial = check_permission(unpack(ARGV, index + 1, index + length))
      if denial then return denial end
    end
    index = index + length + 1
  end
end
