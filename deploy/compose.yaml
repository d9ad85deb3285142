# export MODEL=openai/gpt-5-mini OPENAI_API_KEY=... GRAFANA_PASSWORD=...
# docker compose -f deploy/compose.yaml up --build --detach
name: butfor

# A variable without a value is passed on from the shell.
x-environment: &environment
  BUTFOR_KAFKA: kafka:19092
  BUTFOR_MODEL: ${MODEL:?name one or more models, with commas}
  BUTFOR_METHOD: ${METHOD:-${BUTFOR_METHOD:-}}
  BUTFOR_DEBUG:
  BUTFOR_DRAIN_SECONDS:
  BUTFOR_KAFKA_CREATE_TOPICS:
  BUTFOR_KAFKA_MOST_BEHIND:
  BUTFOR_KAFKA_PARTITIONS:
  BUTFOR_KAFKA_PREFIX:
  BUTFOR_KAFKA_REPLICATION:
  BUTFOR_KAFKA_RETENTION_HOURS:
  BUTFOR_KAFKA_SESSION_SECONDS:

# For the services that call a provider, or download a keyless model.
x-outbound: &outbound
  BUTFOR_CONFIG:
  BUTFOR_WEIGHTS:
  HF_ENDPOINT:
  HF_HUB_OFFLINE:
  HF_TOKEN:
  HTTP_PROXY:
  HTTPS_PROXY:
  NO_PROXY:
  http_proxy:
  https_proxy:
  no_proxy:
  OMP_NUM_THREADS:
  SSL_CERT_FILE:

# A file that a variable names is mounted at the same path, which must be absolute.
x-files:
  - &config ${BUTFOR_CONFIG:-/dev/null}:${BUTFOR_CONFIG:-/unset/config}:ro
  - &authority ${SSL_CERT_FILE:-/dev/null}:${SSL_CERT_FILE:-/unset/authority}:ro
  - &weights ${BUTFOR_WEIGHTS:-/dev/null}:${BUTFOR_WEIGHTS:-/unset/weights}:ro

x-service: &service
  build: {context: .., dockerfile: deploy/Dockerfile, target: slim}
  environment: *environment
  depends_on: {kafka: {condition: service_healthy}}
  restart: unless-stopped
  stop_grace_period: 3m
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:9400/readyz')
    start_period: 2m

services:
  kafka:
    image: apache/kafka:4.3.1
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "localhost:19092", --list]
      start_period: 1m

  pair-finder:
    <<: *service
    command: [serve, pair-finder]
    environment:
      <<: [*environment, *outbound]
      BUTFOR_BASE_RATE:
      BUTFOR_BUDGET:
      BUTFOR_CALIBRATION:
      BUTFOR_EXACT:
      BUTFOR_HELD_OUT:
      BUTFOR_MAX_TOKENS:
      BUTFOR_PROMPTS:
      BUTFOR_SAMPLES:
      BUTFOR_SEED:
      BUTFOR_SYSTEM:
      BUTFOR_TRIALS:
    volumes:
      - cache:/cache
      - *config
      - *authority
      - ${BUTFOR_CALIBRATION:-/dev/null}:${BUTFOR_CALIBRATION:-/unset/calibration}:ro
      - ${BUTFOR_PROMPTS:-/dev/null}:${BUTFOR_PROMPTS:-/unset/prompts}:ro
      - *weights
  prompt-renderer: {<<: *service, command: [serve, prompt-renderer]}
  factual-sampler: {<<: *service, command: [serve, factual-sampler]}
  counterfactual-sampler: {<<: *service, command: [serve, counterfactual-sampler]}

  decision-aggregator:
    <<: *service
    command: [serve, decision-aggregator]
    environment: {<<: [*environment, *outbound]}
    volumes: ["cache:/cache", *config, *authority, *weights]

  graph-builder:
    <<: *service
    command: [serve, graph-builder]
    environment:
      <<: [*environment, *outbound]
      BUTFOR_CATEGORIES:
    volumes:
      - cache:/cache
      - *config
      - *authority
      - *weights
      - ${BUTFOR_CATEGORIES:-/dev/null}:${BUTFOR_CATEGORIES:-/unset/categories}:ro

  model-gateway:
    <<: *service
    # An hf/ model needs GATEWAY_IMAGE=local.
    build: {context: .., dockerfile: deploy/Dockerfile, target: "${GATEWAY_IMAGE:-slim}"}
    command: [serve, model-gateway]
    volumes: ["cache:/cache", *config, *authority]
    extra_hosts: ["host.docker.internal:host-gateway"]
    # For names of your own, such as the key that a provider's api_key_env names.
    env_file: [{path: "${GATEWAY_ENV_FILE:-/dev/null}"}]
    environment:
      <<: [*environment, *outbound]
      ANTHROPIC_API_KEY:
      ANTHROPIC_BASE_URL:
      AZURE_OPENAI_API_KEY:
      AZURE_OPENAI_ENDPOINT:
      DEEPINFRA_API_KEY:
      DEEPINFRA_BASE_URL:
      DEEPSEEK_API_KEY:
      DEEPSEEK_BASE_URL:
      GEMINI_API_KEY:
      GOOGLE_GEMINI_BASE_URL:
      LLAMACPP_API_KEY:
      LLAMACPP_BASE_URL:
      OLLAMA_API_KEY:
      OLLAMA_HOST:
      OPENAI_API_KEY:
      OPENAI_API_VERSION:
      OPENAI_BASE_URL:
      OPENROUTER_API_KEY:
      OPENROUTER_BASE_URL:
      VLLM_API_KEY:
      VLLM_BASE_URL:
      BUTFOR_CONCURRENCY:
      BUTFOR_MAX_DAILY_COST:
      BUTFOR_MODELS:
      BUTFOR_PATIENCE:
      BUTFOR_TIMEOUT:
      BUTFOR_PROVIDERS:
      BUTFOR_PROVIDERS__ANTHROPIC__BASE_URL:
      BUTFOR_PROVIDERS__AZURE__BASE_URL:
      BUTFOR_PROVIDERS__DEEPINFRA__BASE_URL:
      BUTFOR_PROVIDERS__DEEPSEEK__BASE_URL:
      BUTFOR_PROVIDERS__GEMINI__BASE_URL:
      BUTFOR_PROVIDERS__LLAMACPP__BASE_URL:
      BUTFOR_PROVIDERS__OLLAMA__BASE_URL:
      BUTFOR_PROVIDERS__OPENAI__BASE_URL:
      BUTFOR_PROVIDERS__OPENROUTER__BASE_URL:
      BUTFOR_PROVIDERS__VLLM__BASE_URL:

  metrics:
    <<: *service
    command: [serve, metrics, --ledger, /ledger/ledger.sqlite]
    volumes: ["ledger:/ledger"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../k8s/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:11.6.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?choose a password for Grafana}
      GF_SECURITY_DISABLE_GRAVATAR: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_ANALYTICS_FEEDBACK_LINKS_ENABLED: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
    volumes:
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/butfor.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/butfor.yaml:ro
      - ../k8s/files/dashboards:/etc/butfor/dashboards:ro

volumes: {kafka: {}, cache: {}, ledger: {}, prometheus: {}}
