# A Collector on localhost:4318 that feeds Jaeger (localhost:16686) and Tempo, which Grafana (localhost:3000) reads.
# Nothing here asks for a password, so every port is published on loopback only.
name: spanwright-backends

services:
  collector:
    image: otel/opentelemetry-collector:0.165.0
    volumes: ["./collector.yaml:/etc/otelcol/config.yaml:ro"]
    ports: ["127.0.0.1:4317:4317", "127.0.0.1:4318:4318"]
    depends_on: [jaeger, tempo]

  jaeger:
    image: jaegertracing/jaeger:2.23.0
    ports: ["127.0.0.1:16686:16686"]

  tempo:
    image: grafana/tempo:2.9.0
    command: ["-config.file=/etc/tempo.yaml"]
    volumes: ["./tempo.yaml:/etc/tempo.yaml:ro"]

  grafana:
    image: grafana/grafana:12.2.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Admin
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes: ["./grafana-datasources.yaml:/etc/grafana/provisioning/datasources/tempo.yaml:ro"]
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [tempo]
