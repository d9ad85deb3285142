{{- define "butfor.name" -}}
{{- $name := ternary .Release.Name (printf "%s-butfor" .Release.Name) (contains "butfor" .Release.Name) -}}
{{- if gt (len $name) 24 -}}
{{- $name = printf "%s-%s" ($name | trunc 17 | trimSuffix "-") ($name | sha256sum | trunc 6) -}}
{{- end -}}
{{- $name -}}
{{- end -}}

{{- define "butfor.labels" -}}
app.kubernetes.io/name: butfor
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* Takes (list $ workload). */}}
{{- define "butfor.selector" -}}
{{ include "butfor.labels" (first .) }}
app.kubernetes.io/component: {{ (last .).component }}
{{- end -}}

{{/* A model's part of its topics' names. It must equal butfor_shared.topics.slug. */}}
{{- define "butfor.slug" -}}
{{ regexReplaceAll "[^a-z0-9]+" (lower .) "-" | trunc -80 | trimAll "-" }}-{{ list . | toJson | sha256sum | trunc 6 }}
{{- end -}}

{{- define "butfor.bootstrap" -}}
{{- if .Values.strimzi.enabled -}}
{{ include "butfor.name" . }}-kafka-bootstrap.{{ .Release.Namespace }}.svc:9092
{{- else -}}
{{ required "set kafka.bootstrap to HOST:PORT, or strimzi.enabled to true" .Values.kafka.bootstrap }}
{{- end -}}
{{- end -}}
