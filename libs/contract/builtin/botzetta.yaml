# yaml-language-server: $schema=../contract.schema.json
# Botzetta: thin bodies with no personal data, sent to the apps that a company has installed.
name: botzetta

tenantIds: integer
ids:
  event: evt_${hex}
  delivery: ent_${hex}

body:
  id: ${eventId}
  evento: ${type}
  versao: '1'
  companyId: ${tenant}
  recurso:
    tipo: ${resourceType}
    id: ${resourceId}
  contexto: ${context}
  ocorridoEm: ${time}
maxBodyBytes: 262144

headers:
  X-Botzetta-Evento: ${type}
  X-Botzetta-Entrega: ${deliveryId}

signature:
  header: X-Botzetta-Assinatura
  content: ${timestamp}.${body}
  value: t=${timestamp},${signatures}
  prefix: v1=
  separator: ','
  hash: sha256
  encoding: hex
  secretPrefix: whsec_
  key: text
rotation:
  overlap: 7d

timeout: 10s
retry:
  statuses: [3xx, 4xx, 5xx]
  delays: [1m, 5m, 30m, 1h, 2h, 4h, 8h, 8h]
  # The retry schedule is published, so neither jitter nor Retry-After may change it.
  jitter: 0
  honorRetryAfter: false

health:
  maxFailingFor: 3d
  whilePaused: hold
  holdFor: 7d
  resendDeadWithin: 7d

log:
  retention: 30d

endpoints:
  owners: [app]
  maxActive: 1
  maxTotal: 1
  features: [maxConcurrency, rateLimit]

apps:
  api: true
  scopesField: escopos
  announcements:
    installed: app.instalado
    scopesChanged: app.escopos-alterados
    uninstalled: app.desinstalado

portal:
  title: Botzetta
  color: '#087f5b'
  locale: pt-BR
  roles: [admin, viewer]

test:
  type: webhook.teste
  resource: teste
  data: { id: 0 }

catalog:
  events:
    app.instalado:
      description: Uma empresa instalou o app.
      resource: instalacao
      context: [escopos]
      example: { id: 41, escopos: ['crm:ler', 'pessoas:ler'] }
    app.desinstalado:
      description: Uma empresa removeu o app.
      resource: instalacao
      example: { id: 41 }
    app.escopos-alterados:
      description: Mudaram os escopos efetivos do app em uma empresa.
      resource: instalacao
      context: [escopos]
      example: { id: 41, escopos: ['crm:ler'] }
    pessoa.criada:
      description: Uma pessoa foi cadastrada.
      scope: pessoas:ler
      resource: pessoa
      example: { id: 12 }
    pessoa.atualizada:
      description: O cadastro de uma pessoa mudou.
      scope: pessoas:ler
      resource: pessoa
      example: { id: 12 }
    oportunidade.criada:
      description: Uma oportunidade entrou em um pipeline.
      scope: crm:ler
      resource: oportunidade
      context: [pessoaId, pipelineId, estagioId]
      example: { id: 5531, pessoaId: 12, pipelineId: 3, estagioId: 9 }
    oportunidade.movida:
      description: Uma oportunidade mudou de estágio.
      scope: crm:ler
      resource: oportunidade
      context: [pessoaId, pipelineId, estagioId, estagioAnteriorId]
      example: { id: 5531, pessoaId: 12, pipelineId: 3, estagioId: 9, estagioAnteriorId: 8 }
    oportunidade.ganha:
      description: Uma oportunidade foi marcada como ganha.
      scope: crm:ler
      resource: oportunidade
      context: [pessoaId, pipelineId, estagioId]
      example: { id: 5531, pessoaId: 12, pipelineId: 3, estagioId: 9 }
    oportunidade.perdida:
      description: Uma oportunidade foi marcada como perdida.
      scope: crm:ler
      resource: oportunidade
      context: [pessoaId, pipelineId, estagioId]
      example: { id: 5531, pessoaId: 12, pipelineId: 3, estagioId: 9 }
    ticket.aberto:
      description: Um ticket foi criado ou reaberto.
      scope: tickets:ler
      resource: ticket
      context: [contatoId, filaId]
      example: { id: 730, contatoId: 64, filaId: 2 }
    ticket.transferido:
      description: Um ticket foi transferido.
      scope: tickets:ler
      resource: ticket
      context: [contatoId, filaId, filaAnteriorId]
      example: { id: 730, contatoId: 64, filaId: 2, filaAnteriorId: 1 }
    ticket.fechado:
      description: Um ticket foi encerrado.
      scope: tickets:ler
      resource: ticket
      context: [contatoId, filaId]
      example: { id: 730, contatoId: 64, filaId: 2 }
    mensagem.recebida:
      description: Chegou uma mensagem de um contato.
      scope: mensagens:ler
      resource: mensagem
      context: [ticketId, contatoId]
      suppressWhen: notaInterna
      example: { id: 90210, ticketId: 730, contatoId: 64, notaInterna: false }
    mensagem.enviada:
      description: Uma mensagem foi enviada a um contato. Notas internas ficam de fora.
      scope: mensagens:ler
      resource: mensagem
      context: [ticketId, contatoId]
      suppressWhen: notaInterna
      example: { id: 90210, ticketId: 730, contatoId: 64, notaInterna: false }
