{{- $claims := dict "ledger" .Values.ledger }}
{{- if .Values.sweep.args }}{{ $_ := set $claims "runs" .Values.sweep }}{{ end }}
{{- range $name, $claim := $claims }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "butfor.name" $ }}-{{ $name }}
  labels: {{- include "butfor.labels" $ | nindent 4 }}
  {{- if eq $name "runs" }}
  # Reports outlive the topics, so nothing could rebuild them.
  annotations: {helm.sh/resource-policy: keep}
  {{- end }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with $claim.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources: {requests: {storage: {{ $claim.size }}}}
{{- end }}
