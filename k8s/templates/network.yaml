{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "butfor.name" . }}
  labels: {{- include "butfor.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "butfor.labels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ quote .Values.monitoring.namespace }}}}}]
      ports: [{port: http, protocol: TCP}]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- if .Values.networkPolicy.kafkaEgress }}
    {{- toYaml .Values.networkPolicy.kafkaEgress | nindent 4 }}
    {{- else if .Values.strimzi.enabled }}
    - to: [{podSelector: {matchLabels: {strimzi.io/cluster: {{ include "butfor.name" . }}}}}]
      ports: [{port: 9092, protocol: TCP}]
    {{- else }}
    {{- range include "butfor.bootstrap" . | splitList "," }}
    {{- include "butfor.toPort" (splitList ":" . | last) | nindent 4 }}
    {{- end }}
    {{- end }}

{{- $workloads := include "butfor.workloads" . | fromJsonArray }}
{{- if .Values.sweep.args }}{{ $workloads = append $workloads (include "butfor.sweep" . | fromJson) }}{{ end }}
{{- range $workloads }}
{{- if .egress }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "butfor.name" $ }}-{{ .component }}
  labels: {{- include "butfor.selector" (list $ .) | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "butfor.selector" (list $ .) | nindent 6 }}
  policyTypes: [Egress]
  egress: {{ toJson .egress }}
{{- end }}
{{- end }}
{{- end }}
