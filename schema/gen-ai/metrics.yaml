# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
metrics:
  - name: gen_ai.client.inference.duration
    instrument: histogram
    unit: s
    buckets: &seconds [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92]
    stability: development
    brief: How long a model call took.
    attributes:
      - ref_group: gen_ai.measured_call
      - ref_group: failure

  - name: gen_ai.client.inference.time_to_first_chunk
    instrument: histogram
    unit: s
    buckets: *seconds
    stability: development
    brief: How long a streamed call waited for its first chunk.
    attributes:
      - ref_group: gen_ai.measured_call

  - name: gen_ai.client.inference.time_per_output_chunk
    instrument: histogram
    unit: s
    buckets: *seconds
    stability: development
    brief: The gap before each chunk after the first.
    attributes:
      - ref_group: gen_ai.measured_call

  - name: gen_ai.client.inference.operation.input_tokens
    instrument: histogram
    unit: "{token}"
    buckets: &tokens [1, 4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216, 67108864]
    stability: development
    brief: Input tokens for each model call, or 0 where they are not known.
    attributes:
      - ref_group: gen_ai.measured_call
      - ref_group: failure

  - name: gen_ai.client.inference.operation.output_tokens
    instrument: histogram
    unit: "{token}"
    buckets: *tokens
    stability: development
    brief: Output tokens for each model call, or 0 where they are not known.
    attributes:
      - ref_group: gen_ai.measured_call
      - ref_group: failure

  - name: gen_ai.client.inference.usage.input_tokens
    instrument: counter
    unit: "{token}"
    stability: development
    brief: Input tokens spent, cached ones included.
    attributes:
      - ref_group: gen_ai.measured_call
      - { ref: gen_ai.token.modality, requirement_level: required }

  - name: gen_ai.client.inference.usage.output_tokens
    instrument: counter
    unit: "{token}"
    stability: development
    brief: Output tokens spent, reasoning included.
    attributes:
      - ref_group: gen_ai.measured_call
      - { ref: gen_ai.token.modality, requirement_level: required }

  - name: gen_ai.client.inference.usage.cache_read.input_tokens
    instrument: counter
    unit: "{token}"
    stability: development
    brief: Input tokens that came from a cache.
    attributes:
      - ref_group: gen_ai.measured_call
      - { ref: gen_ai.token.modality, requirement_level: required }

  - name: gen_ai.client.inference.usage.cache_write.input_tokens
    instrument: counter
    unit: "{token}"
    stability: development
    brief: Input tokens that were put into a cache.
    attributes:
      - ref_group: gen_ai.measured_call
      - { ref: gen_ai.token.modality, requirement_level: required }

  - name: gen_ai.client.inference.usage.reasoning.output_tokens
    instrument: counter
    unit: "{token}"
    stability: development
    brief: Output tokens spent on reasoning.
    attributes:
      - ref_group: gen_ai.measured_call

  - name: gen_ai.client.embeddings.duration
    instrument: histogram
    unit: s
    buckets: *seconds
    stability: development
    brief: How long an embeddings call took.
    attributes:
      - ref_group: gen_ai.measured_call
      - ref_group: failure

  - name: gen_ai.client.embeddings.operation.input_tokens
    instrument: histogram
    unit: "{token}"
    buckets: *tokens
    stability: development
    brief: Input tokens for each embeddings call, or 0 where they are not known.
    attributes:
      - ref_group: gen_ai.measured_call
      - ref_group: failure

  - name: gen_ai.client.invoke_agent.duration
    instrument: histogram
    unit: s
    buckets: *seconds
    stability: development
    brief: How long a call to a remote agent took.
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: server
      - { ref: gen_ai.provider.name, requirement_level: required }
      - ref: gen_ai.request.model
      - { ref: gen_ai.agent.name, requirement_level: { conditionally_required: If there is one. } }

  - name: gen_ai.client.operation.duration
    instrument: histogram
    unit: s
    buckets: *seconds
    stability: development
    brief: How long an operation that has no duration metric of its own took.
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: server
      - { ref: gen_ai.provider.name, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.request.model, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.response.model

  - name: gen_ai.invoke_agent.duration
    instrument: histogram
    unit: s
    buckets:
      [
        0.1,
        0.2,
        0.4,
        0.8,
        1.6,
        3.2,
        6.4,
        12.8,
        25.6,
        51.2,
        102.4,
        204.8,
        409.6,
        819.2,
        1638.4,
        3276.8,
        6553.6,
        13107.2,
        26214.4,
        52428.8,
        86400,
      ]
    stability: development
    brief: How long an agent or workflow in this process ran.
    note: The boundaries above 409.6 are Spanwright's, and go on doubling up to a day.
    attributes:
      - ref_group: gen_ai.operation
      - { ref: gen_ai.agent.name, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.request.model

  - name: gen_ai.invoke_agent.inference_calls
    instrument: histogram
    unit: "{inference_call}"
    buckets: &calls [1, 2, 4, 8, 16, 32, 64, 128]
    stability: development
    brief: Model calls in one run, failed ones included. Retries and nested agents' calls are not counted.
    attributes:
      - { ref: gen_ai.operation.name, requirement_level: required }
      - { ref: gen_ai.agent.name, requirement_level: { conditionally_required: If there is one. } }

  - name: gen_ai.invoke_agent.tool_calls
    instrument: histogram
    unit: "{tool_call}"
    buckets: *calls
    stability: development
    brief: Tool calls in one run, failed ones included. The provider's tools and nested agents' calls are not counted.
    attributes:
      - { ref: gen_ai.operation.name, requirement_level: required }
      - { ref: gen_ai.agent.name, requirement_level: { conditionally_required: If there is one. } }

  - name: gen_ai.execute_tool.duration
    instrument: histogram
    unit: s
    buckets: *seconds
    stability: development
    brief: How long a tool ran.
    attributes:
      - ref_group: failure
      - { ref: gen_ai.tool.name, requirement_level: required }
      - ref: gen_ai.tool.type
      - { ref: gen_ai.agent.name, requirement_level: { conditionally_required: If there is one. } }

  - name: gen_ai.retrieval.duration
    instrument: histogram
    unit: s
    buckets: *seconds
    stability: development
    brief: How long a retrieval step took.
    attributes:
      - ref_group: gen_ai.operation

  - name: gen_ai.server.request.duration
    instrument: histogram
    unit: s
    buckets: *seconds
    stability: development
    brief: How long a model server took over a request.
    attributes:
      - ref_group: gen_ai.measured_call
      - ref_group: failure

  - name: gen_ai.server.time_per_output_token
    instrument: histogram
    unit: s
    buckets: [0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 2.5]
    stability: development
    brief: How long a model server took over each token after the first.
    attributes:
      - ref_group: gen_ai.measured_call

  - name: gen_ai.server.time_to_first_token
    instrument: histogram
    unit: s
    buckets: [0.001, 0.005, 0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10]
    stability: development
    brief: How long a model server took to produce the first token.
    attributes:
      - ref_group: gen_ai.measured_call
