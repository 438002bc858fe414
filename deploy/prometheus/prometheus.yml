global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: aviso
    # Docker resolves a service's name to the address of each of its replicas.
    dns_sd_configs:
      - names: [ingest, dispatcher, retry-scheduler, health-monitor, admin-api]
        type: A
        port: 9464
        refresh_interval: 10s
