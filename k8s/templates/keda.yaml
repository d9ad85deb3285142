{{- if .Values.keda.enabled }}
{{- $kafka := .Values.kafka }}
{{- $secrets := list }}
{{- if $kafka.sasl.mechanism }}
{{- range list "username" "password" }}
{{- $secrets = append $secrets (dict "parameter" . "name" $kafka.sasl.secret "key" .) }}
{{- end }}
{{- end }}
{{- with $kafka.tls.caSecret }}
{{- $secrets = append $secrets (dict "parameter" "ca" "name" . "key" "ca.crt") }}
{{- end }}
{{- with $kafka.tls.clientSecret }}
{{- $secrets = append $secrets (dict "parameter" "cert" "name" . "key" "tls.crt") }}
{{- $secrets = append $secrets (dict "parameter" "key" "name" . "key" "tls.key") }}
{{- end }}
{{- if $secrets }}
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: {{ include "butfor.name" . }}
  labels: {{- include "butfor.labels" . | nindent 4 }}
spec:
  secretTargetRef: {{ toJson $secrets }}
{{- end }}

{{- range $workload := include "butfor.workloads" . | fromJsonArray }}
{{- if .topics }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ include "butfor.name" $ }}-{{ .component }}
  labels: {{- include "butfor.selector" (list $ .) | nindent 4 }}
spec:
  scaleTargetRef: {name: {{ include "butfor.name" $ }}-{{ .component }}}
  # Never zero: a sweep is refused unless its models have gateways.
  minReplicaCount: {{ .replicas }}
  maxReplicaCount: {{ min $.Values.keda.maxReplicas $kafka.partitions | max .replicas }}
  triggers:
    {{- range .topics }}
    - type: kafka
      metadata:
        bootstrapServers: {{ include "butfor.bootstrap" $ | quote }}
        consumerGroup: {{ printf "%s%s.%s" $kafka.prefix $workload.group . | quote }}
        topic: {{ print $kafka.prefix . | quote }}
        lagThreshold: {{ toJson $.Values.keda.lagThreshold | quote }}
        offsetResetPolicy: earliest
        {{- if or $kafka.tls.enabled $kafka.tls.caSecret $kafka.tls.clientSecret }}
        tls: enable
        {{- end }}
        {{- with $kafka.sasl.mechanism }}
        sasl: {{ get (dict "PLAIN" "plaintext" "SCRAM-SHA-256" "scram_sha256" "SCRAM-SHA-512" "scram_sha512") . }}
        {{- end }}
      {{- if $secrets }}
      authenticationRef: {name: {{ include "butfor.name" $ }}}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
