{{- $_ := required "settings.KAFKA_BROKERS is required" .Values.settings.KAFKA_BROKERS }}
{{- $contracts := .Values.contracts.builtIn }}
{{- range $name, $_ := .Values.contracts.files }}
{{- $contracts = append $contracts (printf "/contracts/%s.yaml" $name) }}
{{- end }}
{{- $settings := merge (dict) .Values.settings (dict "AVISO_CONTRACTS" $contracts) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "aviso.name" . }}-settings
  labels: {{- include "aviso.labels" . | nindent 4 }}
data:
  {{- range $name, $value := $settings }}
  {{ $name }}: {{ join "," $value | quote }}
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "aviso.name" . }}-contracts
  labels: {{- include "aviso.labels" . | nindent 4 }}
data:
  {{- range $name, $text := .Values.contracts.files }}
  {{ $name }}.yaml: {{ toJson $text }}
  {{- end }}
