-- ARGV: the age in ms below which another process's heartbeat makes this one unnecessary, and the length of a pause.
local now, clock = read_clock(), KEYS[1] .. 'clock'
if now.resume_at then
  -- A longer wait means that Redis's clock has stepped back.
  local wait = now.resume_at - now.wall
  if wait > 0 and wait <= tonumber(ARGV[2]) then return end
end
local paused = now.game == now.confirmed
if not now.initialized or paused or now.game - now.confirmed >= tonumber(ARGV[1]) then
  redis.call('HSET', clock, 'beat', now.wall, 'down', now.wall - now.game)
  if now.resume_at then redis.call('HDEL', clock, 'resume_at') end
end
