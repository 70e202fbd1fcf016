# `docker compose up` serves http://127.0.0.1:8358. Set SERGEANT_ADMIN_TOKEN first to use the admin API.
x-sergeant: &sergeant
  build: .
  restart: unless-stopped
  stop_grace_period: 15s
  environment:
    SERGEANT_REDIS_URL: redis://redis:6379
    SERGEANT_DATABASE_URL: postgresql://sergeant@postgres/sergeant
    PGPASSWORD: ${POSTGRES_PASSWORD:-sergeant}
    SERGEANT_ADMIN_TOKEN: ${SERGEANT_ADMIN_TOKEN:-}
  depends_on:
    redis:
      condition: service_healthy
    postgres:
      condition: service_healthy

services:
  web:
    <<: *sergeant
    command: web
    ports:
      - 127.0.0.1:8358:8358
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8358/readyz')"]
      start_period: 60s

  worker:
    <<: *sergeant
    command: worker

  redis:
    image: redis:8
    restart: unless-stopped
    command: >-
      redis-server --appendonly yes --appendfsync always --save ""
      --maxmemory ${SERGEANT_REDIS_MAX_MEMORY:-2gb} --maxmemory-policy noeviction
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      start_period: 60s

  # It publishes no port, so only these services reach it.
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: sergeant
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-sergeant}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sergeant]
      interval: 2s
      start_period: 60s

volumes:
  redis:
  postgres:
