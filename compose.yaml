# Two Aegra processes on Postgres and Redis. See docs/deployment.md.
name: tutorgraph

x-tutor: &tutor
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    TUTOR_HOME: /data
    TUTOR_DATABASE_URL: postgresql://tutor:${POSTGRES_PASSWORD:?set it in .env}@postgres/tutor
    DATABASE_URL: postgresql://tutor:${POSTGRES_PASSWORD}@postgres/aegra
    REDIS_BROKER_ENABLED: "true"
    REDIS_URL: redis://redis:6379/0
  # Blobs are kept here too, unless .env sets TUTOR_BLOB_URL.
  volumes: [data:/data]

services:
  tutor:
    <<: *tutor
    ports: [127.0.0.1:2026:2026]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }

  second:
    <<: *tutor
    ports: [127.0.0.1:2027:2026]
    depends_on:
      tutor: { condition: service_healthy } # Aegra's own migrations must not run twice at once

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tutor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    configs:
      - { source: aegra-database, target: /docker-entrypoint-initdb.d/aegra.sql }
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tutor]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped

configs:
  aegra-database:
    content: CREATE DATABASE aegra;

volumes:
  data:
  postgres:
