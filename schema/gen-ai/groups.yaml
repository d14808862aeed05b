# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
attribute_groups:
  - id: gen_ai.operation
    visibility: internal
    attributes:
      - ref_group: failure
      - { ref: gen_ai.operation.name, requirement_level: required, sampling_relevant: true }
  - id: gen_ai.inherited
    visibility: internal
    attributes:
      - ref: gen_ai.conversation.id
      - ref: gen_ai.agent.name
  - id: gen_ai.model
    visibility: internal
    attributes:
      - { ref: gen_ai.provider.name, requirement_level: required, sampling_relevant: true }
      - ref: gen_ai.request.model
        requirement_level: { conditionally_required: If there is one. }
        sampling_relevant: true
  - id: gen_ai.sampling
    visibility: internal
    attributes:
      - ref: gen_ai.request.max_tokens
      - ref: gen_ai.request.temperature
      - ref: gen_ai.request.top_p
      - ref: gen_ai.request.frequency_penalty
      - ref: gen_ai.request.presence_penalty
      - ref: gen_ai.request.stop_sequences
      - { ref: gen_ai.request.seed, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.request.choice.count, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.output.type, requirement_level: { conditionally_required: If there is one. } }
  - id: gen_ai.usage
    visibility: internal
    attributes:
      - ref: gen_ai.usage.input_tokens
      - ref: gen_ai.usage.output_tokens
      - ref: gen_ai.usage.cache_read.input_tokens
      - ref: gen_ai.usage.cache_write.input_tokens
      - ref: gen_ai.usage.text.input_tokens
      - ref: gen_ai.usage.text.output_tokens
      - ref: gen_ai.usage.text.cache_read.input_tokens
      - ref: gen_ai.usage.image.input_tokens
      - ref: gen_ai.usage.image.output_tokens
      - ref: gen_ai.usage.image.cache_read.input_tokens
      - ref: gen_ai.usage.audio.input_tokens
      - ref: gen_ai.usage.audio.output_tokens
      - ref: gen_ai.usage.audio.cache_read.input_tokens
  - id: gen_ai.content
    visibility: internal
    attributes:
      - { ref: gen_ai.system_instructions, requirement_level: opt_in }
      - { ref: gen_ai.input.messages, requirement_level: opt_in }
      - { ref: gen_ai.output.messages, requirement_level: opt_in }
      - { ref: gen_ai.tool.definitions, requirement_level: opt_in }
      - { ref: gen_ai.system_instructions_ref, requirement_level: opt_in }
      - { ref: gen_ai.input.messages_ref, requirement_level: opt_in }
      - { ref: gen_ai.output.messages_ref, requirement_level: opt_in }
      - { ref: gen_ai.tool.definitions_ref, requirement_level: opt_in }
  - id: gen_ai.inference
    visibility: internal
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.model
      - ref_group: gen_ai.sampling
      - ref_group: gen_ai.usage
      - ref_group: gen_ai.content
      - ref_group: server
      - { ref: gen_ai.conversation.id, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.conversation.compacted
      - { ref: gen_ai.request.stream, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.request.top_k, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.request.reasoning.level
      - ref: gen_ai.request.previous_response.id
      - { ref: gen_ai.prompt.name, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.prompt.version, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.prompt.variables, requirement_level: opt_in }
      - ref: gen_ai.response.id
      - ref: gen_ai.response.model
      - ref: gen_ai.response.finish_reasons
      - ref: gen_ai.response.time_to_first_chunk
      - ref: gen_ai.usage.reasoning.output_tokens
  - id: gen_ai.hosted_agent
    visibility: internal
    attributes:
      - ref: gen_ai.agent.name
        requirement_level: { conditionally_required: If there is one. }
        sampling_relevant: true
        inherit: false
      - { ref: gen_ai.agent.id, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.agent.description, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.agent.version, requirement_level: { conditionally_required: If there is one. } }
  - id: gen_ai.measured_call
    visibility: internal
    attributes:
      - ref_group: gen_ai.model
      - ref_group: server
      - { ref: gen_ai.operation.name, requirement_level: required }
      - ref: gen_ai.response.model
