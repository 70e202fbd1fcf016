-- ARGV: table key, log key, first and last seq requested. Returns the time, the table and the sealed segments
-- that may contain those events. Bytes 2 to 5 of a segment are its first seq.
local now = read_clock()
local log, first, last = ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])
local count = redis.call('LLEN', log)

local function find_segment(seq)
  local low, high = 0, count - 1
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if struct.unpack('>I4', redis.call('LINDEX', log, middle), 2) <= seq then low = middle else high = middle - 1 end
  end
  return low
end

local segments = redis.call('LRANGE', log, find_segment(first), find_segment(last))
return {now.game, now.wall, redis.call('GET', ARGV[1]), segments}
