{{- range $service, $serviceValues := .Values.services }}
{{- with $ }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "aviso.name" . }}-{{ $service }}
  labels: {{- include "aviso.labels" . | nindent 4 }}
spec:
  replicas: {{ $serviceValues.replicas }}
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: {{- include "aviso.selector" . | nindent 6 }}
      app.kubernetes.io/component: {{ $service }}
  template:
    metadata:
      labels: {{- include "aviso.labels" . | nindent 8 }}
        app.kubernetes.io/component: {{ $service }}
      annotations:
        # Settings and contracts are read once, so a change must replace the pods.
        checksum/configuration: {{ list .Values.settings .Values.contracts | toJson | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- with .Values.existingServiceAccount }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      automountServiceAccountToken: false
      # A Service named `aviso` would otherwise set AVISO_PORT to a URL.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ .Values.terminationGracePeriodSeconds }}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "aviso.selector" . | nindent 14 }}
              app.kubernetes.io/component: {{ $service }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $service }}
          image: "{{ required "image.repository is required" .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [run, {{ $service }}]
          envFrom:
            - configMapRef:
                name: {{ include "aviso.name" . }}-settings
            - secretRef:
                name: {{ required "existingSecret is required" .Values.existingSecret | quote }}
          env:
            - { name: AVISO_PORT, value: '8080' }
            - { name: AVISO_METRICS_PORT, value: '9464' }
            {{- if ne $service "admin-api" }}
            # Blank values override the Secret's keys that this service does not use.
            - { name: AVISO_ADMIN_KEY, value: '' }
            - { name: AVISO_PUBLISH_KEY, value: '' }
            {{- end }}
            {{- if has $service (list "ingest" "retry-scheduler") }}
            - { name: AVISO_ENCRYPTION_KEY, value: '' }
            {{- end }}
          ports:
            - { name: metrics, containerPort: 9464 }
            {{- if eq $service "admin-api" }}
            - { name: http, containerPort: 8080 }
            {{- end }}
          startupProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 5
            timeoutSeconds: 5
          {{- if eq $service "admin-api" }}
          lifecycle:
            # Requests still arrive until the Service has dropped this pod.
            preStop:
              sleep: { seconds: 5 }
          {{- end }}
          resources: {{ mergeOverwrite (deepCopy .Values.resources) ($serviceValues.resources | default dict) | toJson }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: contracts, mountPath: /contracts, readOnly: true }
            {{- if .Values.existingCertificates }}
            - { name: certificates, mountPath: /certificates, readOnly: true }
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: contracts
          configMap:
            name: {{ include "aviso.name" . }}-contracts
        {{- with .Values.existingCertificates }}
        - name: certificates
          secret:
            secretName: {{ quote . }}
        {{- end }}
{{- end }}
{{- end }}
