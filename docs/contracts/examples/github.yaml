name: github

body: ${data}

headers:
  User-Agent: GitHub-Hookshot/aviso
  X-GitHub-Event: ${type}
  X-GitHub-Delivery: ${eventId}

signature:
  header: X-Hub-Signature-256
  content: ${body}
  prefix: sha256=

timeout: 10s
retry:
  delays: []

test:
  type: ping
  data: { zen: Your endpoint works. }

catalog:
  events:
    push:
      description: Commits were pushed to a branch or tag.
      schema:
        type: object
        required: [ref]
        properties:
          ref: { type: string }
      example: { ref: refs/heads/main, commits: [] }
    issues:
      description: An issue was opened, edited or closed.
      example: { action: opened, issue: { number: 7 } }
