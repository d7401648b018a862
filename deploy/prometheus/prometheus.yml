global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: reviewstream
    # Compose answers this name with the address of every worker.
    dns_sd_configs:
      - { names: [worker], type: A, port: 8000 }
