# export MODEL=openai/gpt-4o-mini OPENAI_API_KEY=... GRAFANA_PASSWORD=...
# docker compose -f deploy/compose.yaml up --build --detach
name: butfor

x-environment: &environment
  BUTFOR_KAFKA: kafka:19092
  BUTFOR_MODEL: ${MODEL:?name one or more models, with commas}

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
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9400/readyz')"]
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
    build: {context: .., dockerfile: deploy/Dockerfile, target: "${PAIR_FINDER_IMAGE:-local}"}
    command: [serve, pair-finder]
    environment: {<<: *environment, BUTFOR_METHOD: "${METHOD:-}"}
    volumes: ["cache:/cache"]
  prompt-renderer: {<<: *service, command: [serve, prompt-renderer]}
  factual-sampler: {<<: *service, command: [serve, factual-sampler]}
  counterfactual-sampler: {<<: *service, command: [serve, counterfactual-sampler]}
  decision-aggregator: {<<: *service, command: [serve, decision-aggregator]}

  model-gateway:
    <<: *service
    # An hf/ model needs GATEWAY_IMAGE=local.
    build: {context: .., dockerfile: deploy/Dockerfile, target: "${GATEWAY_IMAGE:-slim}"}
    command: [serve, model-gateway]
    volumes: ["cache:/cache"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    # Those without a value are passed on from the shell, and only to this service.
    environment:
      <<: *environment
      BUTFOR_MODELS:
      BUTFOR_PROVIDERS:
      ANTHROPIC_API_KEY:
      ANTHROPIC_BASE_URL:
      AZURE_OPENAI_API_KEY:
      AZURE_OPENAI_ENDPOINT:
      DEEPINFRA_API_KEY:
      DEEPSEEK_API_KEY:
      GEMINI_API_KEY:
      GOOGLE_GEMINI_BASE_URL:
      HF_TOKEN:
      LLAMACPP_BASE_URL:
      OLLAMA_HOST:
      OPENAI_API_KEY:
      OPENAI_BASE_URL:
      OPENROUTER_API_KEY:
      VLLM_API_KEY:
      VLLM_BASE_URL:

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
