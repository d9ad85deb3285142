{{/*
A workload is one kind of pod: its values over `defaults`, with its `component`, `args`, own
`variables` and `volumes`, the `topics` that it takes work from, and the `egress` that it needs.
*/}}

{{/* Takes (list $ workload). Each key is replaced whole, so that a cache has just one source. */}}
{{- define "butfor.withDefaults" -}}
{{- $values := (first .).Values -}}
{{- $workload := deepCopy $values.defaults -}}
{{- if eq ((last .).image | default $workload.image) "local" -}}
  {{- $_ := set $workload "resources" $values.localResources -}}
  {{- $_ := set $workload "egress" (include "butfor.toPort" 443 | fromYamlArray) -}}
{{- end -}}
{{- range $key, $value := last . }}{{ $_ := set $workload $key $value }}{{ end -}}
{{- toJson $workload -}}
{{- end -}}

{{- define "butfor.toPort" -}}
- ports: [{port: {{ . }}, protocol: TCP}]
{{- end -}}

{{/* Takes (list $ names), and gives their --model flags. */}}
{{- define "butfor.modelFlags" -}}
{{- $served := list -}}
{{- range (first .).Values.models }}{{ $served = append $served .name }}{{ end -}}
{{- range last . }}
{{- if not (has . $served) }}{{ fail (printf "%s has no gateway; add it to models" .) }}{{ end }}
- --model
- {{ quote . }}
{{- end }}
{{- end -}}

{{/* Takes a model's entry. */}}
{{- define "butfor.gateway" -}}
{{- $slug := include "butfor.slug" .name -}}
{{- $provider := dict -}}
{{- with .kind }}{{ $_ := set $provider "kind" . }}{{ end -}}
{{- with .baseUrl }}{{ $_ := set $provider "base_url" . }}{{ end -}}
{{- if .key }}{{ $_ := set $provider "api_key_env" "MODEL_API_KEY" }}{{ end -}}
{{- $url := urlParse (.baseUrl | default "https://provider") -}}
{{- $port := regexFind ":[0-9]+$" $url.host | trimPrefix ":" | default (ternary "80" "443" (eq $url.scheme "http")) -}}
component: gateway-{{ $slug | trunc -30 | trimAll "-" }}
args: [serve, model-gateway, --model, {{ quote .name }}]
topics: [requests.{{ $slug }}]
group: model-gateway
{{- if hasPrefix "hf/" .name }}
image: local
{{- end }}
egress:
{{ include "butfor.toPort" $port }}
variables:
  - name: BUTFOR_MODELS
    value: {{ dict .name (.settings | default dict) | toJson | quote }}
  {{- if $provider }}
  - name: BUTFOR_PROVIDERS
    value: {{ dict (splitList "/" .name | first) $provider | toJson | quote }}
  {{- end }}
  {{- with .key }}
  - name: MODEL_API_KEY
    valueFrom: {secretKeyRef: {name: {{ quote .secret }}, key: {{ quote .key }}}}
  {{- end }}
{{- end -}}

{{/* For a service with a keyless model, which it downloads and runs on the cores that it requests. */}}
{{- define "butfor.runsModel" -}}
egress: {{- include "butfor.toPort" 443 | nindent 2 }}
variables: [{name: OMP_NUM_THREADS, valueFrom: {resourceFieldRef: {resource: requests.cpu}}}]
{{- end -}}

{{/* What each service needs beyond its values. */}}
{{- define "butfor.services" -}}
{{- $finder := get .Values.services "pair-finder" -}}
{{- $models := $finder.models -}}
{{- if and (not $models) .Values.models }}{{ $models = list (first .Values.models).name }}{{ end -}}
pair-finder:
  topics: [documents, summaries]
  {{- include "butfor.runsModel" . | nindent 2 }}
  args:
    - serve
    - pair-finder
    {{- include "butfor.modelFlags" (list . $models) | nindent 4 }}
    {{- range $finder.methods }}
    - --method
    - {{ . }}
    {{- end }}
prompt-renderer: {topics: [items]}
factual-sampler: {topics: [prompts.factual, replies.factual]}
counterfactual-sampler: {topics: [prompts.counterfactual, replies.counterfactual]}
decision-aggregator:
  topics: [evidence]
  {{- include "butfor.runsModel" . | nindent 2 }}
graph-builder:
  topics: [verdicts, findings]
  args:
    - serve
    - graph-builder
    {{- range $finder.methods }}
    - --method
    - {{ . }}
    {{- end }}
  {{- include "butfor.runsModel" . | nindent 2 }}
metrics:
  replicas: 1
  variables: [{name: BUTFOR_LEDGER, value: /ledger/ledger.sqlite}]
  volumes: {ledger: {persistentVolumeClaim: {claimName: {{ include "butfor.name" . }}-ledger}}}
{{- end -}}

{{/* Every service and gateway, as a JSON list. */}}
{{- define "butfor.workloads" -}}
{{- $all := list -}}
{{- range $name, $needs := include "butfor.services" . | fromYaml -}}
  {{- $usual := dict "component" $name "group" $name "args" (list "serve" $name) -}}
  {{- $workload := mergeOverwrite $usual $needs (get $.Values.services $name | default dict) -}}
  {{- $all = append $all (include "butfor.withDefaults" (list $ $workload) | fromJson) -}}
{{- end -}}
{{- $seen := dict -}}
{{- range .Values.models -}}
  {{- if hasKey $seen .name }}{{ fail (printf "models: %s is listed twice" .name) }}{{ end -}}
  {{- $_ := set $seen .name true -}}
  {{- $workload := mergeOverwrite (include "butfor.gateway" . | fromYaml) . -}}
  {{- $all = append $all (include "butfor.withDefaults" (list $ $workload) | fromJson) -}}
{{- end -}}
{{- toJson $all -}}
{{- end -}}

{{- define "butfor.sweep" -}}
{{- $sweep := omit .Values.sweep "args" -}}
{{- $models := $sweep.models -}}
{{- if not $models }}{{ range .Values.models }}{{ $models = append $models .name }}{{ end }}{{ end -}}
{{- $args := concat .Values.sweep.args (include "butfor.modelFlags" (list . $models) | fromYamlArray) -}}
{{- $args = concat $args (list "--out" (printf "/runs/%s" ($args | toJson | sha256sum | trunc 8))) -}}
{{- $volumes := dict "runs" (dict "persistentVolumeClaim" (dict "claimName" (printf "%s-runs" (include "butfor.name" .)))) -}}
{{- with $sweep.input }}{{ $_ := set $volumes "input" . }}{{ end -}}
{{- $needs := dict "component" "sweep" "args" $args "volumes" $volumes "egress" (include "butfor.toPort" 443 | fromYamlArray) -}}
{{- include "butfor.withDefaults" (list . (mergeOverwrite $needs $sweep)) -}}
{{- end -}}
