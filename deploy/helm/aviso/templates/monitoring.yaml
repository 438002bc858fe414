{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "aviso.name" . }}
  labels: {{ merge (include "aviso.labels" . | fromYaml) .Values.serviceMonitor.labels | toJson }}
spec:
  # Sets job="aviso", which the alert rules expect.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "aviso.selector" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval }}
      # The operator's `service` label would override that of aviso_consumer_lag_records.
      honorLabels: true
{{- end }}
{{- if .Values.prometheusRule.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "aviso.name" . }}
  labels: {{ merge (include "aviso.labels" . | fromYaml) .Values.prometheusRule.labels | toJson }}
spec: {{- .Values.prometheusRule.rules | nindent 2 }}
{{- end }}
