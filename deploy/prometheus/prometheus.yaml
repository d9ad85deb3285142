global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: butfor
    # By DNS, so that every replica of a scaled service is found.
    dns_sd_configs:
      - type: A
        port: 9400
        names:
          - pair-finder
          - prompt-renderer
          - factual-sampler
          - counterfactual-sampler
          - model-gateway
          - decision-aggregator
          - graph-builder
          - metrics
