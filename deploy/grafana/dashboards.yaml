apiVersion: 1
providers:
  - name: butfor
    type: file
    options: {path: /etc/butfor/dashboards}
