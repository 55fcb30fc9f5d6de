# Neo4j with Browser on loopback, and stakegraph beside it. See docs/server.md.
#
#   export NEO4J_PASSWORD=...        (8 characters or more; there is no default)
#   docker compose up -d
#   docker compose run --rm stakegraph run holdings.csv --out out
name: stakegraph

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of 8 characters or more}
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGE_CACHE:-1g}
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      # By default Browser draws every HELD beside each HOLDS.
      NEO4J_browser_post__connect__cmd: "config {autoComplete: false}"
      # Browser fetches analytics scripts and fonts unless a policy forbids it.
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none';
        object-src 'none'; frame-ancestors 'none'; connect-src 'self' ws://localhost:* http://localhost:*
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, http://127.0.0.1:7474]
      interval: 5s
      retries: 60

  stakegraph: &stakegraph
    build: .
    # A command, not a service: "up" leaves it alone and "run" runs it.
    profiles: [cli]
    user: ${DATA_OWNER:-1000:1000}
    depends_on:
      neo4j:
        condition: service_healthy
    volumes:
      - ${DATA_DIR:-.}:/data
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of 8 characters or more}
      STAKEGRAPH_TEMPORAL_ADDRESS: temporal:7233

  # Runs the schedule in stakegraph.yaml.
  schedule:
    <<: *stakegraph
    profiles: [schedule]
    restart: unless-stopped
    command: [schedule, "--listen=:9464"]
    ports:
      - 127.0.0.1:9464:9464

  # A development server, with no authentication. Its schedules are kept in a volume.
  temporal:
    image: temporalio/temporal:1.7.0
    profiles: [temporal]
    restart: unless-stopped
    command: [server, start-dev, --ip=0.0.0.0, --db-filename=/home/temporal/temporal.db]
    ports:
      - 127.0.0.1:7233:7233
      - 127.0.0.1:8233:8233
    volumes:
      - temporal:/home/temporal

  worker:
    <<: *stakegraph
    profiles: [temporal]
    restart: unless-stopped
    command: [worker]
    depends_on:
      neo4j:
        condition: service_healthy
      temporal:
        condition: service_started

volumes:
  graph:
  temporal:
