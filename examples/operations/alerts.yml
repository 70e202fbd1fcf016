# Prometheus alert rules for a Sergeant server that is scraped as the job "sergeant".
groups:
  - name: sergeant
    rules:
      - alert: SergeantDown
        expr: up{job="sergeant"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: The web server or Redis is down. Game clocks are paused.
      - alert: SergeantPartDown
        expr: sergeant_processes == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "No {{ $labels.part }} process is running."
      - alert: SergeantTablesStuck
        expr: sergeant_oldest_job_seconds{kind=~"ai_turn|deadline"} > 10
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "A {{ $labels.kind }} job is late. See /v1/admin/stuck-tables."
      - alert: SergeantErrors
        expr: sum(rate(sergeant_requests_total{status="500"}[5m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: Requests are failing. Search the log for "request failed".
      - alert: SergeantJobsFailing
        expr: rate(sergeant_job_failures_total[5m]) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.kind }} jobs keep failing. Search the log for \"job failed\"."
      - alert: SergeantMovesSlow
        expr: histogram_quantile(0.99, rate(sergeant_request_seconds_bucket{operation="play.act"}[5m])) > 0.25
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: One move in a hundred takes over 250 ms. Add web processes, or look at Redis's disk.
      - alert: SergeantRedisSlow
        expr: histogram_quantile(0.99, rate(sergeant_redis_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: One write to Redis in a hundred takes over 100 ms. Look at its disk, its replicas and the network.
      - alert: SergeantClocksPaused
        expr: rate(sergeant_clock_pauses_total[1m]) > 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: Requests keep failing, so no clock runs. Search the log for "requests are getting 503".
      - alert: SergeantAiHurried
        expr: rate(sergeant_ai_hurried_total{level="hard"}[10m]) / rate(sergeant_ai_think_seconds_count[10m]) > 0.2
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: The hard AI is playing below its strength. Add AI workers.
      - alert: SergeantMemoryFilling
        expr: sergeant_warning{name="low_memory"} == 1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "low_memory: Redis is past 70% of its memory cap. New tables stop at 80%."
      - alert: SergeantDiskFull
        expr: sergeant_warning{name="disk_full"} == 1
        labels: {severity: page}
        annotations:
          summary: "disk_full: Redis or the archive has run out of disk space, or is about to."
      - alert: SergeantDiskFilling
        expr: predict_linear(sergeant_disk_free_bytes[6h], 3 * 86400) < 0
        for: 1h
        labels: {severity: ticket}
        annotations:
          summary: The data directory's disk will be full within three days.
      - alert: SergeantArchiveBacklog
        expr: sergeant_warning{name=~"archive_backlog|archive_unavailable"} == 1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.name }}: finished matches are accumulating in Redis."
      - alert: SergeantNotDurable
        expr: sergeant_redis_durable == 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: A crash of Redis could lose acknowledged moves.
      - alert: SergeantReplicaLost
        expr: sergeant_redis_replicas < max_over_time(sergeant_redis_replicas[1d])
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: A Redis primary has lost a replica.
      - alert: SergeantLeftDraining
        expr: sergeant_draining == 1
        for: 2h
        labels: {severity: ticket}
        annotations:
          summary: No new match has been able to start for two hours.
