{{- $monitoring := .Values.monitoring }}
{{- $labels := merge (include "butfor.labels" . | fromYaml) $monitoring.labels }}
{{- if $monitoring.podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "butfor.name" . }}
  labels: {{ toJson $labels }}
spec:
  selector:
    matchLabels: {{- include "butfor.labels" . | nindent 6 }}
  podMetricsEndpoints: [{port: http, path: /metrics, interval: 15s}]
{{- end }}
{{- if $monitoring.prometheusRule }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "butfor.name" . }}
  labels: {{ toJson $labels }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace "scalar(vector(10))" (printf "scalar(vector(%v))" $monitoring.cbiLimit) | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboards }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "butfor.name" . }}-dashboards
  labels:
    {{- include "butfor.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data: {{- (.Files.Glob "files/dashboards/*.json").AsConfig | nindent 2 }}
{{- end }}
