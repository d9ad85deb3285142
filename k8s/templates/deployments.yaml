{{- range include "butfor.workloads" . | fromJsonArray }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "butfor.name" $ }}-{{ .component }}
  labels: {{- include "butfor.selector" (list $ .) | nindent 4 }}
spec:
  {{- if not (and $.Values.keda.enabled .topics) }}
  replicas: {{ .replicas }}
  {{- end }}
  {{- if eq .component "metrics" }}
  # The ledger has one writer.
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels: {{- include "butfor.selector" (list $ .) | nindent 6 }}
  template: {{- include "butfor.pod" (list $ .) | nindent 4 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "butfor.name" $ }}-{{ .component }}
  labels: {{- include "butfor.selector" (list $ .) | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "butfor.selector" (list $ .) | nindent 6 }}
{{- end }}
