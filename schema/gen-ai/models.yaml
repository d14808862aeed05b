# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
spans:
  - type: gen_ai.client.inference
    kind: client
    role: model_call
    other_kinds: [internal]
    stability: development
    brief: One call to a model, with its retries and the whole of its stream.
    name:
      templates:
        - pattern: "{gen_ai.operation.name} {gen_ai.request.model}"
        - pattern: "{gen_ai.operation.name}"
    match:
      attributes: { gen_ai.operation.name: [chat, generate_content, text_completion] }
    builders:
      - { name: chat, fixed: { gen_ai.operation.name: chat } }
      - { name: generateContent, fixed: { gen_ai.operation.name: generate_content } }
      - { name: textCompletion, fixed: { gen_ai.operation.name: text_completion } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.inference
      - ref: gen_ai.agent.name

  - type: gen_ai.client.embeddings
    kind: client
    role: embedding
    stability: development
    brief: One call that turns input into vectors.
    name:
      templates:
        - pattern: "embeddings {gen_ai.request.model}"
        - pattern: "embeddings"
    match:
      attributes: { gen_ai.operation.name: embeddings }
    builders:
      - { name: embeddings, fixed: { gen_ai.operation.name: embeddings } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.inherited
      - ref_group: gen_ai.model
      - ref_group: server
      - ref: gen_ai.embeddings.dimension.count
      - ref: gen_ai.request.encoding_formats
      - ref: gen_ai.response.model
      - ref: gen_ai.usage.input_tokens

  - type: gen_ai.fetch_response.client
    kind: client
    stability: development
    brief: Fetching a stored response. It has no token counts, which belong to the call that generated it.
    name:
      templates:
        - pattern: "fetch_response"
    match:
      attributes: { gen_ai.operation.name: fetch_response }
    builders:
      - { name: fetchResponse, fixed: { gen_ai.operation.name: fetch_response } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.inherited
      - ref_group: server
      - { ref: gen_ai.provider.name, requirement_level: required, sampling_relevant: true }
      - { ref: gen_ai.response.id, requirement_level: required }
      - { ref: gen_ai.request.stream, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.request.stream_cursor, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.response.model
      - ref: gen_ai.response.status
      - ref: gen_ai.response.finish_reasons
      - { ref: gen_ai.system_instructions, requirement_level: opt_in }
      - { ref: gen_ai.output.messages, requirement_level: opt_in }
      - { ref: gen_ai.tool.definitions, requirement_level: opt_in }

  - type: gen_ai.realtime_inference.client
    kind: client
    role: model_call
    stability: development
    brief: One response of a model in a live session.
    name:
      templates:
        - pattern: "realtime_inference {gen_ai.request.model}"
        - pattern: "realtime_inference"
    match:
      attributes: { gen_ai.operation.name: realtime_inference }
    builders:
      - { name: realtimeInference, fixed: { gen_ai.operation.name: realtime_inference } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.inherited
      - ref_group: gen_ai.model
      - ref_group: gen_ai.usage
      - ref_group: server
      - { ref: gen_ai.conversation.id, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.realtime_session.id, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.output.type, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.request.max_tokens
      - ref: gen_ai.request.reasoning.level
      - ref: gen_ai.usage.reasoning.output_tokens
      - ref: gen_ai.response.id
      - ref: gen_ai.response.model
      - ref: gen_ai.response.finish_reasons
      - { ref: gen_ai.system_instructions, requirement_level: opt_in }
      - { ref: gen_ai.input.messages, requirement_level: opt_in }
      - { ref: gen_ai.output.messages, requirement_level: opt_in }
      - { ref: gen_ai.tool.definitions, requirement_level: opt_in }
      - ref: gen_ai.response.time_to_first_chunk
        requirement_level: opt_in
        deprecated: &unlisted { reason: obsoleted, note: The conventions do not have it on this span. }
      - { ref: gen_ai.system_instructions_ref, requirement_level: opt_in, deprecated: *unlisted }
      - { ref: gen_ai.input.messages_ref, requirement_level: opt_in, deprecated: *unlisted }
      - { ref: gen_ai.output.messages_ref, requirement_level: opt_in, deprecated: *unlisted }
      - { ref: gen_ai.tool.definitions_ref, requirement_level: opt_in, deprecated: *unlisted }

  - type: gen_ai.user_speech.internal
    kind: internal
    stability: development
    brief: One stretch of the user's speech in a live session.
    name:
      templates:
        - pattern: "user_speech"
    match:
      attributes: { gen_ai.operation.name: user_speech }
    builders:
      - { name: userSpeech, fixed: { gen_ai.operation.name: user_speech } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.inherited
      - { ref: gen_ai.provider.name, sampling_relevant: true }
      - { ref: gen_ai.realtime_session.id, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.input.messages, requirement_level: opt_in, deprecated: *unlisted }
