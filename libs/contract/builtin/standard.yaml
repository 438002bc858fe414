# yaml-language-server: $schema=../contract.schema.json
# Standard Webhooks (https://www.standardwebhooks.com). It has no catalog, so it accepts any event type.
name: standard

tenantIds: text
ids:
  event: msg_${hex}
  delivery: dlv_${hex}

body:
  type: ${type}
  timestamp: ${time}
  data: ${data}
maxBodyBytes: 524288

headers:
  webhook-id: ${eventId}
  webhook-timestamp: ${timestamp}

signature:
  header: webhook-signature
  content: ${eventId}.${timestamp}.${body}
  value: ${signatures}
  prefix: 'v1,'
  # In this format ed25519DigestPrefix defaults to 'v2a,', so each Ed25519 key signs as both v1a and v2a.
  ed25519Prefix: 'v1a,'
  separator: ' '
  hash: sha256
  encoding: base64
  secretPrefix: whsec_
  key: base64
rotation:
  overlap: 24h

timeout: 15s
retry:
  statuses: [3xx, 4xx, 5xx]
  delays: [5s, 5m, 30m, 2h, 5h, 10h, 14h, 20h, 24h]
  jitter: 0.1
  honorRetryAfter: true

health:
  maxFailingFor: 5d
  goneStatuses: [410]
  whilePaused: hold
  holdFor: 7d

log:
  retention: 30d

endpoints:
  owners: [tenant, app]
  maxActive: 50
  features: [maxConcurrency, rateLimit, ordered, filter, headers, auth, tls, signing]

portal:
  title: Webhooks
  color: '#4263eb'
  locale: en
  roles: [admin, viewer]

test:
  type: webhook.test
