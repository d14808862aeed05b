name: gen-ai
description: OpenTelemetry's conventions for generative AI, MCP and A2A, with the core attributes that they use.
schema_url: https://opentelemetry.io/schemas/semconv-genai-dev/0.1.0-dev
prefixes: [gen_ai., mcp., a2a., spanwright.]
versioning: manual
