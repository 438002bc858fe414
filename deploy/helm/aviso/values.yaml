image:
  # Required: where you pushed the image that the Dockerfile builds.
  repository: ''
  # Default: the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required: a Secret whose keys are settings. It contains DATABASE_URL, AVISO_ADMIN_KEY and
# AVISO_ENCRYPTION_KEY, and may contain others, such as AVISO_PUBLISH_KEY and KAFKA_SASL_PASSWORD.
# Each service receives only the AVISO_*_KEY settings that it uses.
existingSecret: ''

# A Secret to mount at /certificates, for the settings that end in _FILE.
existingCertificates: ''

# The pods' ServiceAccount. For KAFKA_SASL_MECHANISM=aws-iam, name one that is bound to an IAM role.
existingServiceAccount: ''

# Any of docs/settings.md that is not secret. A list is joined with commas.
settings:
  # Required.
  KAFKA_BROKERS: ''

contracts:
  # Default: all built-in contracts when there are no files, and otherwise none.
  builtIn: []
  # The text of each contract file by a name, as in --set-file contracts.files.acme=acme.yaml.
  files: {}

# Each service may also have `resources` of its own.
services:
  ingest: { replicas: 2 }
  dispatcher: { replicas: 2 }
  retry-scheduler: { replicas: 2 }
  health-monitor: { replicas: 2 }
  admin-api: { replicas: 2 }

# No CPU limit: throttling would show as delivery delay.
resources:
  requests: { cpu: 250m, memory: 384Mi }
  limits: { memory: 1Gi }

# A contract's timeout is 2 minutes at most, and a shutdown waits for the attempts in flight.
terminationGracePeriodSeconds: 150

disruptionBudgets: true

# The Service of the API and the portal.
api:
  type: ClusterIP
  port: 80

# These two need the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}
prometheusRule:
  # As in --set-file prometheusRule.rules=deploy/prometheus/alerts.yml.
  rules: ''
  labels: {}

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
