# `serve` faces Slack and GitHub, and workers do the runs. They share only the database.
# It reads .env and slipway.config.yml from the folder above, and POSTGRES_PASSWORD from deploy/.env.
name: slipway

x-slipway: &slipway
  build: ..
  restart: unless-stopped
  env_file: ../.env
  # These win over .env, which may have been written for a machine and not a container.
  environment:
    HOST: 0.0.0.0
    PORT: "3000"
    SLIPWAY_DATA_DIR: /data
    SLIPWAY_DATABASE_URL: postgres://slipway:${POSTGRES_PASSWORD:?set it in deploy/.env, with only letters and digits}@postgres/slipway
  volumes:
    - type: bind
      source: ../slipway.config.yml
      target: /etc/slipway/slipway.config.yml
      read_only: true
  cap_drop: [ALL]
  depends_on:
    postgres:
      condition: service_healthy

services:
  serve:
    <<: *slipway
    # On loopback, since /metrics asks for no password. Put a proxy with TLS in front for webhooks.
    ports: ["127.0.0.1:3000:3000"]
    security_opt: [no-new-privileges=true]

  # A worker's /data holds only mirrors and checkouts, which it makes again, so it has no volume.
  worker:
    <<: *slipway
    command: [worker, --port, "3000"]
    deploy:
      replicas: 3
    security_opt:
      - no-new-privileges=true
      # For bubblewrap, which makes a user namespace, mounts inside it, and mounts a fresh /proc.
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: slipway
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env, with only letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, slipway]
      interval: 5s
      retries: 12

volumes:
  postgres:
