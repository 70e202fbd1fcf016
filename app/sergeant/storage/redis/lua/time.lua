-- Game time is Redis's time minus downtime. Web processes confirm it with heartbeats. It is paused at the last
-- heartbeat while none arrives, and from a pause until the first heartbeat after `resume_at`.
local OUTAGE_MS = 750

local function read_clock()
  local clock = redis.call('TIME')
  local wall = clock[1] * 1000 + math.floor(clock[2] / 1000)
  local stored = redis.call('HMGET', KEYS[1] .. 'clock', 'beat', 'down', 'resume_at')
  local heartbeat, downtime = tonumber(stored[1]) or wall, tonumber(stored[2]) or 0
  local outage = stored[3] or wall < heartbeat or wall - heartbeat > OUTAGE_MS
  local game = (outage and heartbeat or wall) - downtime
  return {wall = wall, game = game, confirmed = heartbeat - downtime, initialized = stored[1], resume_at = stored[3]}
end
