{{- if .Values.sweep.args }}
{{- $sweep := include "butfor.sweep" . | fromJson }}
{{- $pod := include "butfor.pod" (list . $sweep) }}
{{- $name := printf "%s-sweep-%s" (include "butfor.name" .) ($pod | sha256sum | trunc 8) }}
{{- /* An upgrade keeps the Job of the same sweep as it is. A new one would resume a cancelled
sweep, or ask everything again with a new release's prompts. */}}
{{- $selector := include "butfor.selector" (list . $sweep) | fromYaml }}
{{- range (lookup "batch/v1" "Job" .Release.Namespace "").items }}
  {{- $labels := .metadata.labels | default dict }}
  {{- $isOurs := deepEqual (merge (deepCopy $selector) $labels) $labels }}
  {{- if and $isOurs (eq (toJson (first .spec.template.spec.containers).args) (toJson $sweep.args)) }}
    {{- $name = .metadata.name }}
    {{- $pod = toYaml .spec.template }}
  {{- end }}
{{- end }}
apiVersion: batch/v1
kind: Job
metadata:
  # A Job's pod can't be changed, so another pod gets another name.
  name: {{ $name }}
  labels: {{- include "butfor.selector" (list . $sweep) | nindent 4 }}
spec:
  # It exits with 2 until its gateways are up. These retries wait for about half an hour.
  backoffLimit: 10
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # A tripped gate is final, and retrying a stopped sweep would undo its cancellation.
      - action: FailJob
        onExitCodes: {operator: In, values: [1, 3]}
  template: {{- $pod | nindent 4 }}
{{- end }}
