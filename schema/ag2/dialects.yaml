dialects:
  - name: ag2-python
    brief: What Python AG2 1.2 writes, and what its eval reader expects.
    base: gen-ai@1.41,ag2@0.1.0
    schema_url: https://opentelemetry.io/schemas/1.11.0
    writable: true
    capture_off: Pass `capture_content=False` to AG2's TelemetryMiddleware.
    match:
      - scope: opentelemetry.instrumentation.ag2
      - present: [ag2.span.type]
    changes:
      - convert: token_totals
        options:
          cache_read: gen_ai.usage.cache_read_input_tokens
          cache_write: gen_ai.usage.cache_creation_input_tokens
          reasoning: gen_ai.usage.thinking_tokens
          sum: ag2.usage.total_tokens
          as_provider: true
        reversible: true
        note: AG2 leaves the cache out of Anthropic's and Bedrock's input tokens, and reasoning out of Gemini's and xAI's output.
      - rename: attributes
        from: gen_ai.usage.cache_read_input_tokens
        to: gen_ai.usage.cache_read.input_tokens
      - rename: attributes
        from: gen_ai.usage.cache_creation_input_tokens
        to: gen_ai.usage.cache_creation.input_tokens
      - rename: attributes
        from: gen_ai.usage.thinking_tokens
        to: gen_ai.usage.reasoning.output_tokens
      - { map_values: gen_ai.provider.name, values: { google: gcp.gemini, bedrock: aws.bedrock } }
      - { map_values: gen_ai.response.finish_reasons, values: { tool_calls: tool_call } }
      - convert: provider_names
        reversible: false
        note: Other spellings of a known provider become the conventions'.
      - convert: finish_reasons
        reversible: false
        note: Each provider's own word, such as `end_turn`, becomes the conventions'.
      - convert: error_type
        reversible: false
        note: A failed span takes `error.type` from its exception event.
      - convert: openai_messages
        reversible: false
        note: Messages are in OpenAI's shape for every provider.
      - { convert: required_finish_reasons, reversible: false }
      - edit: attributes
        id: gen_ai.input.messages
        field: jsonSchema
        from: &openai_messages { type: array, items: { type: object, required: [role] } }
      - { edit: attributes, id: gen_ai.output.messages, field: jsonSchema, from: *openai_messages }
    never_under:
      # Python AG2 never makes these spans current, so only a span that declares one as its parent is below it.
      - parents: [ag2.network.channel, ag2.network.task, ag2.agent.lifetime, ag2.agent.event, ag2.usage]
      # It runs a tool only after the model call that asked for it has ended.
      - { spans: [ag2.tool], parents: [ag2.llm] }
    deviations:
      - rule: missing-attribute
        attribute: error.type
        note: Python AG2 sets no error.type.
      - rule: missing-attribute
        spans: [ag2.llm]
        attribute: gen_ai.provider.name
        when: { absent: [gen_ai.response.model] }
        note: Without the provider_name option, Python AG2 learns the provider from the response, so a call that gave none has none.
      - rule: starts-before-parent
        spans: [ag2.network.task]
        note: Python AG2 makes a task's span when it ends, under the span that is active then, and dates it back.
      - rule: duplicate-exception
        spans: [ag2.agent, ag2.llm, ag2.tool, ag2.human_input]
        note: Python AG2 records an exception that propagates twice.
