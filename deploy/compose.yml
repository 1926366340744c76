# One process, with SQLite in a volume. It reads .env and slipway.config.yml from the folder above.
name: slipway

services:
  serve:
    build: ..
    restart: unless-stopped
    env_file: ../.env
    # These win over .env, which may have been written for a machine and not a container.
    environment:
      HOST: 0.0.0.0
      PORT: "3000"
      SLIPWAY_DATA_DIR: /data
      SLIPWAY_DATABASE_URL: sqlite
    # On loopback, since /metrics asks for no password. Put a proxy with TLS in front for webhooks.
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - data:/data
      - type: bind
        source: ../slipway.config.yml
        target: /etc/slipway/slipway.config.yml
        read_only: true
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges=true
      # For bubblewrap, which makes a user namespace, mounts inside it, and mounts a fresh /proc.
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined

volumes:
  data:
