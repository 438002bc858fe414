apiVersion: 1
providers:
  - name: Aviso
    type: file
    options: { path: /etc/grafana/dashboards }
