receivers:
  otlp:
    protocols:
      grpc: { endpoint: "0.0.0.0:4317" }
      http: { endpoint: "0.0.0.0:4318" }

processors:
  # Spans with messages are large, and a back end refuses a request that is too.
  batch: { send_batch_size: 256, send_batch_max_size: 256 }

exporters:
  otlp_http/jaeger: { endpoint: "http://jaeger:4318" }
  otlp_http/tempo: { endpoint: "http://tempo:4318" }

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [batch]
      exporters: [otlp_http/jaeger, otlp_http/tempo]
