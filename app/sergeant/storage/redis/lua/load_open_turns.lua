-- ARGV: the most endings to read, then for each query a player's id and the number of their endings already read.
-- Returns the time, then for each query with anything to report: its position from 0, the tables with an open turn, the
-- index of the first ending that is untrimmed and unread, and the tables of the endings from that one on. An archived
-- table is nil.
local prefix, reports = KEYS[1] .. 'table:', {}
for index = 2, #ARGV, 2 do
  local endings_key, offset = KEYS[1] .. 'endings:' .. ARGV[index], tonumber(ARGV[index + 1])
  local turns = redis.call('SMEMBERS', KEYS[1] .. 'turns:' .. ARGV[index])
  local trimmed_count, count, header_length = count_endings(endings_key)
  if #turns > 0 or offset ~= count then
    local ended = {}
    for i, id in ipairs(turns) do turns[i] = redis.call('GET', prefix .. id) end
    offset = math.max(math.min(offset, count), trimmed_count)
    if offset < count then
      local start = header_length + (offset - trimmed_count) * ID_LENGTH
      local ids = redis.call('GETRANGE', endings_key, start, start + ARGV[1] * ID_LENGTH - 1)
      for at = 1, #ids, ID_LENGTH do ended[#ended + 1] = redis.call('GET', prefix .. ids:sub(at, at + ID_LENGTH - 1)) end
    end
    reports[#reports + 1] = {index / 2 - 1, turns, offset, ended}
  end
end
if #reports == 0 then return {0, 0, reports} end
local now = read_clock()
return {now.game, now.wall, reports}
