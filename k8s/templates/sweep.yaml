{{- if .Values.sweep.args }}
{{- $sweep := include "butfor.sweep" . | fromJson }}
{{- $pod := include "butfor.pod" (list . $sweep) }}
apiVersion: batch/v1
kind: Job
metadata:
  # A Job's pod can't be changed, so another pod gets another name.
  name: {{ include "butfor.name" . }}-sweep-{{ $pod | sha256sum | trunc 8 }}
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
