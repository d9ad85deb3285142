{{- define "butfor.environment" -}}
{{- $kafka := .Values.kafka -}}
{{- $settings := dict "host" "0.0.0.0" "port" 9400 "drain_seconds" .Values.drainSeconds -}}
{{- $_ := set $settings "kafka" (include "butfor.bootstrap" .) -}}
{{- $_ := set $settings "kafka_prefix" $kafka.prefix -}}
{{- $_ := set $settings "kafka_partitions" $kafka.partitions -}}
{{- if .Values.strimzi.enabled -}}
  {{- if or $kafka.tls.enabled $kafka.tls.caSecret $kafka.tls.clientSecret $kafka.sasl.mechanism -}}
    {{- fail "kafka.tls and kafka.sasl are for an existing cluster, not for strimzi" -}}
  {{- end -}}
  {{- /* Otherwise it would be the number of brokers that had started when a topic was made. */ -}}
  {{- $_ := set $settings "kafka_replication" (min 3 .Values.strimzi.replicas) -}}
{{- end -}}
{{- if $kafka.tls.enabled }}{{ $_ := set $settings "kafka_tls" true }}{{ end -}}
{{- if $kafka.tls.caSecret }}{{ $_ := set $settings "kafka_ca_file" "/kafka-ca/ca.crt" }}{{ end -}}
{{- if $kafka.tls.clientSecret -}}
  {{- $_ := set $settings "kafka_cert_file" "/kafka-client/tls.crt" -}}
  {{- $_ := set $settings "kafka_key_file" "/kafka-client/tls.key" -}}
{{- end -}}
{{- with $kafka.sasl.mechanism }}{{ $_ := set $settings "kafka_sasl_mechanism" . }}{{ end -}}
- {name: HOME, value: /cache}
{{- range $name, $value := mergeOverwrite $settings .Values.settings }}
- {name: BUTFOR_{{ upper $name }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}}
{{- end }}
{{- if $kafka.sasl.mechanism }}
{{- range list "username" "password" }}
- name: BUTFOR_KAFKA_{{ upper . }}
  valueFrom: {secretKeyRef: {name: {{ required "kafka.sasl.mechanism needs kafka.sasl.secret" $kafka.sasl.secret | quote }}, key: {{ . }}}}
{{- end }}
{{- end }}
{{- end -}}

{{/* Takes (list $ workload). Each volume is mounted at its name. */}}
{{- define "butfor.pod" -}}
{{- $root := first . -}}
{{- $workload := last . -}}
{{- $isService := ne $workload.component "sweep" -}}
{{- $volumes := merge (dict "cache" $workload.cache "tmp" (dict "emptyDir" dict)) ($workload.volumes | default dict) -}}
{{- with $root.Values.kafka.tls.caSecret }}{{ $_ := set $volumes "kafka-ca" (dict "secret" (dict "secretName" .)) }}{{ end -}}
{{- with $root.Values.kafka.tls.clientSecret }}{{ $_ := set $volumes "kafka-client" (dict "secret" (dict "secretName" .)) }}{{ end -}}
metadata:
  labels: {{- include "butfor.selector" . | nindent 4 }}
spec:
  automountServiceAccountToken: false
  {{- /* A Service named butfor would set BUTFOR_PORT. */}}
  enableServiceLinks: false
  {{- if $isService }}
  terminationGracePeriodSeconds: {{ add $root.Values.drainSeconds 60 }}
  {{- else }}
  restartPolicy: Never
  {{- end }}
  imagePullSecrets: {{ toJson $root.Values.imagePullSecrets }}
  nodeSelector: {{ toJson $workload.nodeSelector }}
  tolerations: {{ toJson $workload.tolerations }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: butfor
      image: {{ get $root.Values.images $workload.image | quote }}
      command: [butfor]
      args: {{ toJson $workload.args }}
      env:
        {{- include "butfor.environment" $root | nindent 8 }}
        {{- range concat ($workload.variables | default list) $workload.env }}
        - {{ toJson . }}
        {{- end }}
      resources: {{ toJson $workload.resources }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      {{- if $isService }}
      ports: [{name: http, containerPort: 9400}]
      startupProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 120}
      readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 10, timeoutSeconds: 5}
      livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6}
      {{- end }}
      volumeMounts:
        {{- range $name, $_ := $volumes }}
        - {name: {{ $name }}, mountPath: /{{ $name }}}
        {{- end }}
  volumes:
    {{- range $name, $source := $volumes }}
    - {{ set (deepCopy $source) "name" $name | toJson }}
    {{- end }}
{{- end -}}
