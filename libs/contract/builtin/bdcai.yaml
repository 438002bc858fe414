# yaml-language-server: $schema=../contract.schema.json
# BDC AI: full resources, sent to the endpoints of an organization.
name: bdcai

tenantIds: text
ids:
  event: ${uuid}
  delivery: dlv_${hex}

body:
  id: ${eventId}
  type: ${type}
  created_at: ${time}
  organization_id: ${tenant}
  data: ${data}
maxBodyBytes: 262144

headers:
  User-Agent: BDCAI-Webhooks/1
  X-BDCAI-Event: ${type}
  # Despite its name, this header contains the event id.
  X-BDCAI-Delivery-Id: ${eventId}
  X-BDCAI-Timestamp: ${timestamp}

signature:
  header: X-BDCAI-Signature
  content: ${timestamp}.${body}
  value: t=${timestamp},${signatures}
  prefix: v1=
  separator: ','
  hash: sha256
  encoding: hex
  key: text
rotation:
  # The published verifiers read only the last v1 signature, so secrets cannot overlap.
  overlap: 0s

timeout: 10s
retry:
  statuses: [408, 425, 429, 5xx]
  delays: [30s, 1m30s, 4m30s, 13m30s, 40m30s, 2h1m30s, 6h4m30s, 18h13m30s]
  jitter: 0.1
  honorRetryAfter: true

health:
  maxConsecutiveFailures: 50
  maxFailingFor: 72h
  whilePaused: discard
  holdFor: 7d

log:
  retention: 30d

endpoints:
  owners: [tenant]
  maxActive: 10
  forbiddenHosts: [bdcai.com]
  features: [maxConcurrency, rateLimit]

portal:
  title: BDC AI
  color: '#7048e8'
  locale: es
  roles: [admin]

test:
  type: webhook.test

catalog:
  events:
    message.received:
      description: Llegó un mensaje de WhatsApp de un contacto. Incluye el mensaje y el id de su conversación.
      schema:
        type: object
        required: [conversation_id]
        properties:
          conversation_id: { type: [string, integer] }
      example: { id: msg_7d41, conversation_id: conv_52e8, text: '¿Abren el sábado?' }
    conversation.created:
      description: Se abrió una conversación nueva, desde cualquiera de los dos lados. No incluye sus mensajes.
      schema: { type: object }
      example: { id: conv_52e8, stage_id: stage_nuevo, assigned_to: null }
    conversation.stage_changed:
      description: Una conversación pasó a otra etapa del pipeline. Incluye su estado actual y la etapa anterior.
      schema:
        type: object
        required: [previous_stage_id]
        properties:
          previous_stage_id: { type: [string, integer, 'null'] }
      example: { id: conv_52e8, stage_id: stage_cotizado, previous_stage_id: stage_nuevo }
    conversation.assigned:
      description: Una conversación tiene otro responsable, o ya no tiene ninguno. Incluye el actual y el anterior.
      schema:
        type: object
        required: [assigned_to, previous_assigned_to]
        properties:
          assigned_to: { type: [string, integer, object, 'null'] }
          previous_assigned_to: { type: [string, integer, object, 'null'] }
      example: { id: conv_52e8, assigned_to: user_19, previous_assigned_to: null }
    campaign.completed:
      description: Finalizó el envío de una campaña de WhatsApp o de correo, haya tenido fallas o no. Incluye sus contadores.
      schema: { type: object }
      example: { id: camp_308, channel: whatsapp, sent: 1180, failed: 20 }
