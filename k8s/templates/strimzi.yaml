{{- if .Values.strimzi.enabled }}
{{- $copies := min 3 .Values.strimzi.replicas }}
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata:
  name: {{ include "butfor.name" . }}
spec:
  kafka:
    listeners:
      - name: plain
        port: 9092
        type: internal
        tls: false
        # Whoever can write to the topics can spend the gateways' keys.
        networkPolicyPeers:
          - podSelector:
              matchLabels: {{- include "butfor.labels" . | nindent 16 }}
          {{- if .Values.keda.enabled }}
          - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ quote .Values.keda.namespace }}}}
          {{- end }}
    config:
      auto.create.topics.enable: false
      default.replication.factor: {{ $copies }}
      offsets.topic.replication.factor: {{ $copies }}
      min.insync.replicas: {{ max 1 (sub $copies 1) }}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: nodes-{{ include "butfor.name" . | sha256sum | trunc 6 }}
  labels:
    strimzi.io/cluster: {{ include "butfor.name" . }}
spec:
  replicas: {{ .Values.strimzi.replicas }}
  roles: [controller, broker]
  resources: {{ toJson .Values.strimzi.resources }}
  storage:
    type: persistent-claim
    size: {{ .Values.strimzi.size }}
    {{- with .Values.strimzi.storageClass }}
    class: {{ quote . }}
    {{- end }}
  template:
    pod:
      securityContext: {runAsNonRoot: true, fsGroup: 1001, seccompProfile: {type: RuntimeDefault}}
    kafkaContainer:
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
{{- end }}
