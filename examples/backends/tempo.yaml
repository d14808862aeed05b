server:
  http_listen_port: 3200

distributor:
  # The default of 2,048 bytes would cut messages, which are JSON, in the middle.
  max_attribute_bytes: 1048576
  receivers:
    otlp:
      protocols:
        http: { endpoint: "0.0.0.0:4318" }

storage:
  trace:
    backend: local
    wal: { path: /var/tempo/wal }
    local: { path: /var/tempo/blocks }

usage_report:
  reporting_enabled: false
