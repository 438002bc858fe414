# A single-host installation. docs/operations.md shows how to create the required .env file.
name: aviso

x-service: &service
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  # A contract's timeout is 2 minutes at most, and a shutdown waits for the attempts in flight.
  stop_grace_period: 150s
  depends_on:
    kafka: { condition: service_healthy }
    postgres: { condition: service_healthy }
  volumes:
    - ${CONTRACTS_FOLDER:-./docs/contracts/examples}:/contracts:ro

x-settings: &settings
  DATABASE_URL: postgres://aviso@postgres:5432/aviso
  # Outside the URL, a password needs no escaping.
  PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
  KAFKA_BROKERS: kafka:19092
  KAFKA_REPLICATION_FACTOR:
  AVISO_CONTRACTS:
  AVISO_START_FROM:
  AVISO_TOPIC_PREFIX:
  AVISO_EGRESS_ALLOW:
  AVISO_EGRESS_PROXY:
  AVISO_MAX_SOCKETS:
  AVISO_BODY_MEMORY_MB:
  AVISO_PUBLIC_URL:
  AVISO_PORTAL_ORIGINS:
  AVISO_LOG_LEVEL:
  OTEL_BSP_MAX_QUEUE_SIZE:
  OTEL_EXPORTER_OTLP_ENDPOINT:
  OTEL_EXPORTER_OTLP_HEADERS:
  OTEL_EXPORTER_OTLP_PROTOCOL:
  OTEL_EXPORTER_OTLP_TIMEOUT:
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT:
  OTEL_RESOURCE_ATTRIBUTES:
  OTEL_SDK_DISABLED:
  OTEL_SERVICE_NAME:
  OTEL_TRACES_EXPORTER:
  OTEL_TRACES_SAMPLER:
  OTEL_TRACES_SAMPLER_ARG:

x-settings-with-encryption-key: &settings-with-encryption-key
  <<: *settings
  AVISO_ENCRYPTION_KEY: ${AVISO_ENCRYPTION_KEY:?set it in .env}

# Each service receives only the keys that it uses.
services:
  ingest:
    <<: *service
    command: [run, ingest]
    environment: *settings
  dispatcher:
    <<: *service
    command: [run, dispatcher]
    environment: *settings-with-encryption-key
  retry-scheduler:
    <<: *service
    command: [run, retry-scheduler]
    environment: *settings
  health-monitor:
    <<: *service
    command: [run, health-monitor]
    environment: *settings-with-encryption-key
  admin-api:
    <<: *service
    command: [run, admin-api]
    ports: ['127.0.0.1:8080:8080']
    environment:
      <<: *settings-with-encryption-key
      AVISO_ADMIN_KEY: ${AVISO_ADMIN_KEY:?set it in .env}
      AVISO_PUBLISH_KEY:

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ['127.0.0.1:9092:9092']
    volumes: ['kafka:/var/lib/kafka/data']
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      # A broker advertises its address to clients, so containers and the host each need a listener.
      KAFKA_LISTENERS: CONTAINERS://:19092,HOST://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: CONTAINERS://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTAINERS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_NUM_PARTITIONS: 4
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    healthcheck:
      test: [CMD, bash, -c, '</dev/tcp/127.0.0.1/19092']
      interval: 3s
      start_period: 60s

  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 256mb
    command: >-
      postgres -c max_connections=300 -c shared_buffers=1GB -c wal_buffers=64MB -c max_wal_size=8GB
      -c checkpoint_timeout=15min -c autovacuum_naptime=5s -c autovacuum_vacuum_cost_limit=2000
      -c random_page_cost=1.1
    volumes: ['postgres:/var/lib/postgresql']
    environment:
      POSTGRES_USER: aviso
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      # Over TCP, since the server that sets up a new database listens on a socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=aviso]
      interval: 3s
      start_period: 60s

  prometheus:
    image: prom/prometheus:v3
    restart: unless-stopped
    ports: ['127.0.0.1:9090:9090']
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:latest
    restart: unless-stopped
    ports: ['127.0.0.1:3000:3000']
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/aviso.json

volumes:
  kafka:
  postgres:
  prometheus:
  grafana:
