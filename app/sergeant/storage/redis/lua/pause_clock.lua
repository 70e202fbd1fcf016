-- ARGV[1]: game time stays at the last heartbeat for at least this many milliseconds from now.
redis.call('HSET', KEYS[1] .. 'clock', 'resume_at', read_clock().wall + ARGV[1])
