# The two targets of deploy/Dockerfile. Build them, and push them where the cluster can pull.
images:
  slim: butfor:0.4.0
  local: butfor:0.4.0-local
imagePullSecrets: []

# Each entry gets a gateway of its own. Only `name` is required.
#   - name: openai/gpt-5-mini
#     key: {secret: openai, key: api-key}
#     baseUrl: https://llm.example.com/v1
#     kind: vllm                  # for a provider name of your own
#     settings: {concurrency: 64, requests_per_minute: 5000}    # as in butfor.toml
#     egress: []                  # replaces the network rule for reaching the provider
#     replicas: 2                 # and anything else under `defaults`
models: []

# For every pod, as in butfor.toml: max_daily_cost, timeout, and so on.
settings: {}
drainSeconds: 120

# For every workload. A model, a service or the sweep can replace any of these.
defaults:
  image: slim
  replicas: 1
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}
  nodeSelector: {}
  tolerations: []
  # For example HF_TOKEN from a Secret, or HTTPS_PROXY. Under `defaults`, every pod sees it.
  env: []
  # The volume at /cache, for downloaded models and corpora.
  cache: {emptyDir: {}}

# Replaces `defaults.resources` wherever the image is `local`.
localResources:
  requests: {cpu: "2", memory: 3Gi}
  limits: {memory: 6Gi}

services:
  pair-finder:
    # It computes on as many cores as it requests, and keeps about 2 GB of weights in its cache.
    resources:
      requests: {cpu: "2", memory: 1536Mi}
      limits: {memory: 3Gi}
    # For documents that come with no sweep. Empty means butfor's default, and the first model.
    methods: []
    models: []
  prompt-renderer: {}
  factual-sampler: {}
  counterfactual-sampler: {}
  decision-aggregator:
    # The headline classifier takes about 1 GB, once it is used.
    resources:
      requests: {cpu: 250m, memory: 256Mi}
      limits: {memory: 2Gi}
  graph-builder:
    resources:
      requests: {cpu: 250m, memory: 512Mi}
      limits: {memory: 2Gi}
  metrics:
    resources:
      requests: {cpu: 500m, memory: 512Mi}
      limits: {memory: 4Gi}

ledger:
  size: 50Gi
  storageClass: ""

kafka:
  # HOST:PORT of an existing cluster, or several with commas. Not used with Strimzi.
  bootstrap: ""
  prefix: butfor.
  # The most replicas that a service can use. It applies only when a topic is created.
  partitions: 12
  tls:
    enabled: false
    # A Secret with ca.crt, and one with tls.crt and tls.key. Naming either turns TLS on.
    caSecret: ""
    clientSecret: ""
  sasl:
    mechanism: ""
    # A Secret with username and password.
    secret: ""

# A Kafka for this release alone. It needs Strimzi's operator.
strimzi:
  enabled: false
  replicas: 3
  size: 100Gi
  storageClass: ""
  resources:
    requests: {cpu: "1", memory: 4Gi}
    limits: {memory: 4Gi}

# Scales on lag, from a workload's `replicas` up to this or to the number of partitions.
keda:
  enabled: false
  namespace: keda
  maxReplicas: 6
  lagThreshold: 2000

monitoring:
  # Where Prometheus runs. Only this namespace may reach the pods.
  namespace: monitoring
  # For the PodMonitor and the PrometheusRule, so that your Prometheus selects them.
  labels: {}
  podMonitor: false
  prometheusRule: false
  # A ConfigMap for Grafana's sidecar.
  dashboards: false
  # ButforHighBias fires when CBI's whole interval is further than this from zero.
  cbiLimit: 10

networkPolicy:
  enabled: true
  # Replaces the rule that allows the ports in kafka.bootstrap, for brokers that advertise others.
  kafkaEgress: []

# A Job that submits a sweep, follows it, and writes its report under /runs.
sweep:
  # For example [audit, structure, --limit, "1000"]. Empty means no Job.
  args: []
  # Empty means all of them.
  models: []
  # A volume to mount at /input, such as {configMap: {name: reports}}.
  input: {}
  size: 100Gi
  storageClass: ""
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 4Gi}
