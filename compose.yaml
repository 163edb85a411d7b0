services:
  soiree:
    build: .
    # Optional, since `docker compose run --rm soiree` can ask, and save the answers in the volume.
    env_file:
      - path: .env
        required: false
    # These win over .env, which may have been written for a run outside Docker.
    environment:
      SOIREE_HOME: /data
      SOIREE_HEALTH_PORT: "9464"
    volumes:
      - data:/data
    restart: unless-stopped
    init: true
    stop_grace_period: 30s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local # It rotates.

volumes:
  data:
