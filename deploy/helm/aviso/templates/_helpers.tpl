{{/* Truncated so that the longest service name can be appended. */}}
{{- define "aviso.name" -}}
{{- ternary .Release.Name (printf "%s-aviso" .Release.Name) (contains "aviso" .Release.Name) | trunc 47 | trimSuffix "-" -}}
{{- end }}

{{- define "aviso.selector" -}}
app.kubernetes.io/name: aviso
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "aviso.labels" -}}
{{ include "aviso.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
