apiVersion: v1
kind: Service
metadata:
  name: {{ include "aviso.name" . }}
  labels: {{- include "aviso.labels" . | nindent 4 }}
spec:
  type: {{ .Values.api.type }}
  selector: {{- include "aviso.selector" . | nindent 4 }}
    app.kubernetes.io/component: admin-api
  ports:
    - { name: http, port: {{ .Values.api.port }}, targetPort: http }
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "aviso.name" . }}-metrics
  labels: {{- include "aviso.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  # A pod that is not ready must still be scraped, since its metrics show the cause.
  publishNotReadyAddresses: true
  selector: {{- include "aviso.selector" . | nindent 4 }}
  ports:
    - { name: metrics, port: 9464, targetPort: metrics }
