{{- if .Values.disruptionBudgets }}
{{- range $service, $_ := .Values.services }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "aviso.name" $ }}-{{ $service }}
  labels: {{- include "aviso.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  # With the database down no pod is ready, which must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "aviso.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $service }}
{{- end }}
{{- end }}
