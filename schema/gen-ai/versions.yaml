# Upstream's versions in the order of their release. 0.1.0 began a new line, and is the newest.
default: "1.41"
versions:
  - version: "1.26"
    schema_url: https://opentelemetry.io/schemas/1.26.0

  - version: "1.27"
    schema_url: https://opentelemetry.io/schemas/1.27.0
    changes:
      - { rename: attributes, from: gen_ai.usage.prompt_tokens, to: gen_ai.usage.input_tokens }
      - { rename: attributes, from: gen_ai.usage.completion_tokens, to: gen_ai.usage.output_tokens }
      - add: attributes
        ids: [gen_ai.operation.name]
        note: A 1.26 span does not state its operation, so it cannot be filled in.
      - edit: spans
        id: gen_ai.client.inference
        field: match
        from: { present: [gen_ai.system] }
        to: { attributes: { gen_ai.operation.name: [chat, generate_content, text_completion] } }
      - edit: spans
        id: gen_ai.client.inference
        field: names
        from: []
        to: ["{gen_ai.operation.name} {gen_ai.request.model}", "{gen_ai.operation.name}"]
      - add: attributes
        ids:
          - gen_ai.token.type
          - gen_ai.request.top_k
          - gen_ai.request.frequency_penalty
          - gen_ai.request.presence_penalty
          - gen_ai.request.stop_sequences
      - { level: [server.address], on: &inference { spans: [gen_ai.client.inference] }, from: absent, to: recommended }
      - level: [server.port]
        on: *inference
        from: absent
        to: &addressed { conditionally_required: If the address is set. }
        to_when: &has_address { present: [server.address] }
      - level: [error.type]
        on: *inference
        from: absent
        to: { conditionally_required: If the operation failed. }
        to_when: { status: error }
      - { add_values: gen_ai.system, values: [anthropic, cohere, vertex_ai] }
      - add: metrics
        ids: &first_metrics
          - gen_ai.client.token.usage
          - gen_ai.client.operation.duration
          - gen_ai.server.request.duration
          - gen_ai.server.time_per_output_token
          - gen_ai.server.time_to_first_token

  - version: "1.28"
    schema_url: https://opentelemetry.io/schemas/1.28.0
    changes:
      - convert: content_events
        reversible: false
        note: Prompts and completions leave span events for one log event per message. Going up they become messages.
      - edit: spans
        id: gen_ai.client.inference
        field: events
        from: [exception, gen_ai.content.prompt, gen_ai.content.completion]
        to: [exception]
      - remove: events
        definition:
          name: gen_ai.content.prompt
          stability: development
          brief: What was sent to the model.
          attributes:
            [{ ref: gen_ai.prompt, requirement_level: &captured { conditionally_required: If content is captured. } }]
      - remove: events
        definition:
          name: gen_ai.content.completion
          stability: development
          brief: What the model answered.
          attributes: [{ ref: gen_ai.completion, requirement_level: *captured }]
      - remove: attributes
        definition:
          key: gen_ai.prompt
          type: string
          stability: development
          brief: The whole prompt, usually as JSON in OpenAI's message format.
          content: true
      - remove: attributes
        definition:
          key: gen_ai.completion
          type: string
          stability: development
          brief: The whole answer, usually as JSON in OpenAI's message format.
          content: true
      - add: events
        ids:
          - gen_ai.system.message
          - gen_ai.user.message
          - gen_ai.assistant.message
          - gen_ai.tool.message
          - gen_ai.choice
      - add: attributes
        ids:
          - gen_ai.openai.request.seed
          - gen_ai.openai.request.response_format
          - gen_ai.openai.request.service_tier
          - gen_ai.openai.response.service_tier

  - version: "1.29"
    schema_url: https://opentelemetry.io/schemas/1.29.0
    changes:
      - edit: spans
        id: gen_ai.client.inference
        field: kinds
        from: [client]
        to: [client, internal]
        note: A model may run in the caller's process.
      - level: [gen_ai.request.model]
        on: { spans: [gen_ai.client.inference], metrics: *first_metrics }
        from: required
        to: &if_any { conditionally_required: If there is one. }
      - { add: spans, ids: [gen_ai.client.embeddings] }
      - { add: attributes, ids: [gen_ai.request.encoding_formats, gen_ai.openai.response.system_fingerprint] }
      - { add_values: gen_ai.operation.name, values: [embeddings] }
      - { add_values: gen_ai.system, values: [aws.bedrock, az.ai.inference, ibm.watsonx.ai] }

  - version: "1.30"
    schema_url: https://opentelemetry.io/schemas/1.30.0
    changes:
      - rename: attributes
        from: gen_ai.openai.request.seed
        to: gen_ai.request.seed
        down_when: { attributes: { gen_ai.system: openai } }
      - add_values: gen_ai.system
        values: [az.ai.openai, deepseek, gemini, groq, mistral_ai, perplexity, xai]

  - version: "1.31"
    schema_url: https://opentelemetry.io/schemas/1.31.0
    changes:
      - add: attributes
        ids:
          - gen_ai.agent.id
          - gen_ai.agent.name
          - gen_ai.agent.description
          - gen_ai.tool.name
          - gen_ai.tool.call.id
          - gen_ai.tool.type
          - gen_ai.request.choice.count
          - gen_ai.output.type
          - az.namespace
      - convert: response_format
        reversible: false
        note: OpenAI's response format becomes `gen_ai.output.type`, where `json_object` and `json_schema` merge into `json`.
      - { level: [gen_ai.openai.request.response_format], on: *inference, from: opt_in, to: absent }
      - remove: attributes
        definition:
          key: gen_ai.openai.request.response_format
          type:
            members:
              - { id: text, value: text, brief: Plain text. }
              - { id: json_object, value: json_object, brief: Any JSON object. }
              - { id: json_schema, value: json_schema, brief: JSON that fits a schema. }
          stability: development
          brief: The form of answer that OpenAI was asked for.
      - { add: spans, ids: [gen_ai.create_agent.client, gen_ai.execute_tool] }
      - { add_values: gen_ai.operation.name, values: [create_agent, execute_tool] }

  - version: "1.32"
    schema_url: https://opentelemetry.io/schemas/1.32.0

  - version: "1.33"
    schema_url: https://opentelemetry.io/schemas/1.33.0
    changes:
      - { map_values: gen_ai.system, values: { vertex_ai: gcp.vertex_ai, gemini: gcp.gemini } }
      - { add_values: gen_ai.system, values: [gcp.gen_ai] }
      - level:
          - gen_ai.request.max_tokens
          - gen_ai.request.temperature
          - gen_ai.request.top_p
          - gen_ai.request.frequency_penalty
          - gen_ai.request.presence_penalty
          - gen_ai.request.stop_sequences
          - gen_ai.response.id
          - gen_ai.response.model
          - gen_ai.response.finish_reasons
          - gen_ai.usage.input_tokens
          - gen_ai.usage.output_tokens
        on: &create_agent { spans: [gen_ai.create_agent.client] }
        from: recommended
        to: absent
      - level: [gen_ai.request.seed, gen_ai.request.choice.count, gen_ai.output.type]
        on: *create_agent
        from: *if_any
        to: absent
      - { level: [gen_ai.request.encoding_formats], on: *inference, from: recommended, to: absent }
      - { level: [gen_ai.system], on: &embeddings { spans: [gen_ai.client.embeddings] }, from: required, to: absent }
      - { add: attributes, ids: [gen_ai.tool.description] }
      - { add: spans, ids: &agents [gen_ai.client.invoke_agent, gen_ai.invoke_agent.internal] }
      - { add_values: gen_ai.operation.name, values: [invoke_agent, generate_content] }

  - version: "1.34"
    schema_url: https://opentelemetry.io/schemas/1.34.0
    changes:
      - add: attributes
        ids:
          - gen_ai.conversation.id
          - gen_ai.data_source.id
          - aws.bedrock.guardrail.id
          - aws.bedrock.knowledge_base.id

  - version: "1.35"
    schema_url: https://opentelemetry.io/schemas/1.35.0
    changes:
      - map_values: gen_ai.system
        values: { az.ai.inference: azure.ai.inference, az.ai.openai: azure.ai.openai }
      - add_values: gen_ai.system
        values: [az.ai.inference, az.ai.openai]
        note: Upstream uses both spellings until 1.37, so the old ones stay legal.
      - { rename: attributes, from: az.namespace, to: azure.resource_provider.namespace }

  - version: "1.36"
    schema_url: https://opentelemetry.io/schemas/1.36.0
    writable: true

  - version: "1.37"
    schema_url: https://opentelemetry.io/schemas/1.37.0
    changes:
      - convert: message_events
        reversible: false
        note: The log events for each message give way to three attributes. Only events that are on the span can be converted.
      - remove: events
        definition:
          name: gen_ai.system.message
          stability: development
          brief: Instructions sent to the model.
          attributes: [{ ref: gen_ai.system }]
          json_schema: shapes/message-1.36.json
      - remove: events
        definition:
          name: gen_ai.user.message
          stability: development
          brief: A user's message in the history.
          attributes: [{ ref: gen_ai.system }]
          json_schema: shapes/message-1.36.json
      - remove: events
        definition:
          name: gen_ai.assistant.message
          stability: development
          brief: An earlier answer in the history.
          attributes: [{ ref: gen_ai.system }]
          json_schema: shapes/message-1.36.json
      - remove: events
        definition:
          name: gen_ai.tool.message
          stability: development
          brief: A tool's result in the history.
          attributes: [{ ref: gen_ai.system }]
          json_schema: shapes/tool-message-1.36.json
      - remove: events
        definition:
          name: gen_ai.choice
          stability: development
          brief: One answer of the model.
          attributes: [{ ref: gen_ai.system }]
          json_schema: shapes/choice-1.36.json
      - { add: attributes, ids: [gen_ai.system_instructions, gen_ai.input.messages, gen_ai.output.messages] }
      - { add: events, ids: [gen_ai.client.inference.operation.details] }
      - remove_values: gen_ai.system
        members:
          - id: az.ai.inference
            value: az.ai.inference
            brief: Azure AI Inference.
            deprecated: { reason: renamed, renamed_to: azure.ai.inference }
          - id: az.ai.openai
            value: az.ai.openai
            brief: OpenAI models on Azure.
            deprecated: { reason: renamed, renamed_to: azure.ai.openai }
      - rename: attributes
        from: gen_ai.system
        to: gen_ai.provider.name
        note: The advice to write `_OTHER` for an unknown provider is gone.
      - { map_values: gen_ai.provider.name, values: { xai: x_ai } }
      - { rename: attributes, from: gen_ai.openai.request.service_tier, to: openai.request.service_tier }
      - { rename: attributes, from: gen_ai.openai.response.service_tier, to: openai.response.service_tier }
      - { rename: attributes, from: gen_ai.openai.response.system_fingerprint, to: openai.response.system_fingerprint }
      - convert: operation_from_name
        reversible: true
        note: A tool span that lacks its operation takes it from the span's name.
      - { level: [gen_ai.operation.name], on: &tool { spans: [gen_ai.execute_tool] }, from: absent, to: required }
      - { level: [gen_ai.tool.type], on: *tool, from: absent, to: recommended }

  - version: "1.38"
    schema_url: https://opentelemetry.io/schemas/1.38.0
    changes:
      - edit: spans
        id: gen_ai.invoke_agent.internal
        field: kinds
        from: [client]
        to: [internal]
        note: An older CLIENT span may be a remote agent's or a local one's, so it keeps its kind unless something else tells.
      - edit: spans
        id: gen_ai.invoke_agent.internal
        field: match
        from: { attributes: &invoke_agent { gen_ai.operation.name: [invoke_agent] } }
        to: { attributes: *invoke_agent, kinds: &not_client [internal, server, producer, consumer] }
      - level: [gen_ai.provider.name]
        on: { spans: [gen_ai.client.invoke_agent] }
        from: { conditionally_required: If the agent is known to be remote. }
        from_when: *has_address
        to: required
        note: Until now an agent in this process, whose provider may be unknown, was a CLIENT too.
      - add: attributes
        ids:
          - gen_ai.tool.definitions
          - gen_ai.tool.call.arguments
          - gen_ai.tool.call.result
          - gen_ai.embeddings.dimension.count
          - gen_ai.evaluation.name
          - gen_ai.evaluation.score.value
          - gen_ai.evaluation.score.label
          - gen_ai.evaluation.explanation
      - { add: events, ids: [gen_ai.evaluation.result] }

  - version: "1.39"
    schema_url: https://opentelemetry.io/schemas/1.39.0
    changes:
      - { level: [gen_ai.provider.name], on: *embeddings, from: absent, to: required }
      - add: attributes
        ids: [gen_ai.prompt.name, mcp.method.name, mcp.session.id, mcp.resource.uri, mcp.protocol.version]
      - { add: spans, ids: [mcp.client, mcp.server] }
      - add: metrics
        ids:
          - mcp.client.operation.duration
          - mcp.server.operation.duration
          - mcp.client.session.duration
          - mcp.server.session.duration

  - version: "1.40"
    schema_url: https://opentelemetry.io/schemas/1.40.0
    changes:
      - add: attributes
        ids:
          - gen_ai.usage.cache_read.input_tokens
          - gen_ai.usage.cache_creation.input_tokens
          - gen_ai.agent.version
          - gen_ai.retrieval.documents
          - gen_ai.retrieval.query.text
          - openai.api.type
      - convert: cached_tokens
        reversible: false
        note: Input tokens now include cached ones. They are added only where the counts prove that they were left out.
      - { add: spans, ids: [gen_ai.retrieval.client] }
      - { add_values: gen_ai.operation.name, values: [retrieval] }

  - version: "1.41"
    schema_url: https://opentelemetry.io/schemas/1.41.0
    writable: true
    changes:
      - level: [gen_ai.response.id, gen_ai.response.model]
        on: { spans: *agents }
        from: recommended
        to: absent
        note: Local and remote agents now have a definition each.
      - { level: [server.address], on: &local { spans: [gen_ai.invoke_agent.internal] }, from: recommended, to: absent }
      - { level: [server.port], on: *local, from: *addressed, from_when: *has_address, to: absent }
      - convert: tool_name_from_name
        reversible: true
        note: A tool span that lacks the tool's name takes it from the span's name.
      - { level: [gen_ai.tool.name], on: *tool, from: recommended, to: required }
      - { level: [gen_ai.response.model], on: *embeddings, from: absent, to: recommended }
      - edit: attributes
        id: gen_ai.tool.definitions
        field: jsonSchema
        to: shapes/tool-definitions.json
      - add: attributes
        ids:
          - gen_ai.usage.reasoning.output_tokens
          - gen_ai.request.stream
          - gen_ai.response.time_to_first_chunk
          - gen_ai.workflow.name
      - edit: spans
        id: gen_ai.invoke_agent.internal
        field: match
        from: { attributes: *invoke_agent, kinds: *not_client }
        to: &agent_or_workflow
          attributes: { gen_ai.operation.name: [invoke_agent, invoke_workflow] }
          kinds: *not_client
      - { add: spans, ids: [gen_ai.invoke_workflow.internal] }
      - { add_values: gen_ai.operation.name, values: [invoke_workflow] }
      - { add: events, ids: [gen_ai.client.operation.exception] }
      - add: metrics
        ids: [gen_ai.client.operation.time_to_first_chunk, gen_ai.client.operation.time_per_output_chunk]

  - version: "0.1.0"
    schema_url: https://opentelemetry.io/schemas/semconv-genai-dev/0.1.0-dev
    changes:
      # Additions
      - add: attributes
        ids:
          - gen_ai.conversation.compacted
          - gen_ai.prompt.version
          - gen_ai.prompt.variables
          - gen_ai.request.reasoning.level
          - gen_ai.request.previous_response.id
          - gen_ai.request.stream_cursor
          - gen_ai.response.status
          - gen_ai.retrieval.top_k
          - gen_ai.realtime_session.id
          - gen_ai.memory.store.id
          - gen_ai.memory.record.id
          - gen_ai.memory.record.count
          - gen_ai.memory.query.text
          - gen_ai.memory.records
          - gen_ai.usage.text.input_tokens
          - gen_ai.usage.text.output_tokens
          - gen_ai.usage.text.cache_read.input_tokens
          - gen_ai.usage.image.input_tokens
          - gen_ai.usage.image.output_tokens
          - gen_ai.usage.image.cache_read.input_tokens
          - gen_ai.usage.audio.input_tokens
          - gen_ai.usage.audio.output_tokens
          - gen_ai.usage.audio.cache_read.input_tokens
          - gen_ai.token.modality
          - gen_ai.transfer.mode
          - gen_ai.transfer.target.name
          - gen_ai.skill.name
          - gen_ai.skill.description
          - gen_ai.skill.source.uri
          - gen_ai.skill.resource.name
          - gen_ai.system_instructions_ref
          - gen_ai.input.messages_ref
          - gen_ai.output.messages_ref
          - gen_ai.tool.definitions_ref
          - gen_ai.main_agent.id
          - gen_ai.main_agent.name
          - gen_ai.main_agent.description
          - a2a.method.name
          - a2a.task.id
          - a2a.task.state
          - a2a.message.id
          - a2a.message.reference_task_ids
          - a2a.tenant
          - a2a.protocol.version
          - process.executable.name
          - process.executable.path
          - process.exit.code
      - add: spans
        ids:
          - gen_ai.plan.internal
          - gen_ai.invoke_runner.internal
          - gen_ai.retrieval
          - gen_ai.memory.client
          - gen_ai.fetch_response.client
          - gen_ai.fetch_response.client.openai
          - gen_ai.realtime_inference.client
          - gen_ai.user_speech.internal
          - gen_ai.execute_tool.transfer
          - gen_ai.execute_tool.load_skill
          - gen_ai.execute_tool.read_skill_resource
          - gen_ai.execute_tool.command
          - a2a.client
          - a2a.server
          - a2a.grpc.server
          - a2a.http.server
      - add_values: gen_ai.operation.name
        values:
          - plan
          - invoke_runner
          - fetch_response
          - realtime_inference
          - user_speech
          - create_memory
          - search_memory
          - update_memory
          - upsert_memory
          - delete_memory
          - create_memory_store
          - delete_memory_store
      - { add_values: gen_ai.provider.name, values: [moonshot_ai, ollama] }
      - { add: entities, ids: [gen_ai.main_agent] }

      # Agents and workflows
      - rename: attributes
        from: gen_ai.workflow.name
        to: gen_ai.agent.name
        on: { spans: [gen_ai.invoke_workflow.internal] }
      - remove: attributes
        definition:
          key: gen_ai.workflow.name
          type: string
          stability: development
          brief: What the application calls the workflow.
      - edit: spans
        id: gen_ai.invoke_agent.internal
        field: match
        from: *agent_or_workflow
        to:
          attributes: { gen_ai.operation.name: [invoke_agent, invoke_workflow, invoke_runner, invoke_*] }
          kinds: *not_client
      - level: [gen_ai.provider.name, gen_ai.agent.id, gen_ai.agent.version]
        on: *local
        from: *if_any
        to: opt_in
        note: Upstream drops them here, and requires the provider before. Spanwright keeps them, and never requires it.
      - level: [gen_ai.usage.cache_read.input_tokens, gen_ai.usage.cache_creation.input_tokens]
        on: *local
        from: recommended
        to: absent
      - { level: [gen_ai.request.model], on: { spans: *agents }, from: *if_any, to: recommended }
      - { level: [gen_ai.request.stream], on: { spans: [gen_ai.client.invoke_agent] }, from: absent, to: *if_any }
      - { level: [gen_ai.tool.call.id], on: *tool, from: recommended, to: *if_any }

      # Model calls and retrieval
      - rename: attributes
        from: gen_ai.usage.cache_creation.input_tokens
        to: gen_ai.usage.cache_write.input_tokens
      - { map_values: gen_ai.provider.name, values: { mistral_ai: mistral } }
      - { edit: attributes, id: gen_ai.request.top_k, field: type, from: double, to: int }
      - { level: [gen_ai.request.top_k], on: *inference, from: recommended, to: *if_any }
      - level: [gen_ai.prompt.name]
        on: { spans: [gen_ai.client.inference], events: &details [gen_ai.client.inference.operation.details] }
        from: absent
        to: *if_any
      - rename: attributes
        from: gen_ai.request.top_k
        to: gen_ai.retrieval.top_k
        on: { spans: [gen_ai.retrieval.client, gen_ai.retrieval] }
      - edit: spans
        id: gen_ai.retrieval.client
        field: deprecated
        to:
          reason: obsoleted
          note: Trace the step as `gen_ai.retrieval`, and leave the query to the store's own instrumentation.
        note: The new INTERNAL span means something else, so neither is converted into the other.
      - edit: attributes
        id: gen_ai.input.messages
        field: jsonSchema
        from: shapes/input-messages-1.41.json
        to: shapes/input-messages.json
        note: A tool's response needs `response`. Until now upstream's own example had `result`, so either would do.
      - edit: attributes
        id: gen_ai.output.messages
        field: jsonSchema
        from: shapes/output-messages-1.41.json
        to: shapes/output-messages.json
        note: An output message no longer needs a `finish_reason`.
      - edit: attributes
        id: gen_ai.retrieval.documents
        field: jsonSchema
        from:
          type: array
          items: { type: object, required: [id, score], properties: { id: { type: string }, score: { type: number } } }
        to: shapes/retrieval-documents.json
        note: A document no longer needs an id or a score.
      - convert: message_finish_reasons
        reversible: true
        note: An output message's `finish_reason` gives way to `gen_ai.response.finish_reasons`, matched by position.
      - convert: tool_responses
        reversible: false
        note: A `tool_call_response` part that has `result`, as upstream's older examples do, gets `response` instead.
      - convert: structured_values
        reversible: true
        note: Values with a JSON schema are structured, and no longer JSON text. Text that was cut stays text.

      # MCP
      - { rename: attributes, from: rpc.response.status_code, to: rpc.status_code }
      - convert: mcp_caller_errors
        reversible: true
        note: A server's span no longer counts a caller's mistake as an error.
      - level: [gen_ai.tool.call.arguments, gen_ai.tool.call.result]
        on: { spans: [mcp.server] }
        from: absent
        to: opt_in
      - level: [network.transport, network.protocol.version]
        on: { metrics: [mcp.client.session.duration, mcp.server.session.duration] }
        from: recommended
        to: absent

      # Log events
      - { level: [gen_ai.provider.name], on: { events: *details }, from: absent, to: required }
      - { level: [gen_ai.request.top_k], on: { events: *details }, from: absent, to: *if_any }
      - { edit: events, id: gen_ai.client.inference.operation.details, field: severity, to: 5 }
      - { add: events, ids: [gen_ai.client.realtime_session.started, gen_ai.client.realtime_session.ended] }
      - add: events
        ids: &exceptions
          - gen_ai.client.inference.exception
          - gen_ai.client.embeddings.exception
          - gen_ai.client.invoke_agent.exception
          - gen_ai.client.fetch_response.exception
          - gen_ai.invoke_agent.exception
          - gen_ai.execute_tool.exception
      - convert: split_signal
        reversible: true
        on: { events: *exceptions }
        options: { from: gen_ai.client.operation.exception }
        note: The exception event splits by operation.

      # Metrics
      - rename: metrics
        from: gen_ai.client.operation.time_to_first_chunk
        to: gen_ai.client.inference.time_to_first_chunk
      - rename: metrics
        from: gen_ai.client.operation.time_per_output_chunk
        to: gen_ai.client.inference.time_per_output_chunk
      - add: metrics
        ids:
          - gen_ai.client.inference.duration
          - gen_ai.client.embeddings.duration
          - gen_ai.client.invoke_agent.duration
          - gen_ai.client.inference.operation.input_tokens
          - gen_ai.client.inference.operation.output_tokens
          - gen_ai.client.embeddings.operation.input_tokens
          - gen_ai.client.inference.usage.input_tokens
          - gen_ai.client.inference.usage.output_tokens
          - gen_ai.client.inference.usage.cache_read.input_tokens
          - gen_ai.client.inference.usage.cache_write.input_tokens
          - gen_ai.client.inference.usage.reasoning.output_tokens
          - gen_ai.invoke_agent.duration
          - gen_ai.invoke_agent.inference_calls
          - gen_ai.invoke_agent.tool_calls
          - gen_ai.execute_tool.duration
          - gen_ai.retrieval.duration
      - convert: split_signal
        reversible: true
        on:
          metrics:
            - gen_ai.client.inference.duration
            - gen_ai.client.embeddings.duration
            - gen_ai.client.invoke_agent.duration
        options: { from: gen_ai.client.operation.duration }
        note: The duration histogram splits by operation.
      - level: [gen_ai.provider.name]
        on: { metrics: [gen_ai.client.operation.duration] }
        from: required
        to: *if_any
      - convert: split_signal
        reversible: true
        on:
          metrics: [gen_ai.client.inference.operation.input_tokens, gen_ai.client.embeddings.operation.input_tokens]
        options: { from: gen_ai.client.token.usage, attributes: { gen_ai.token.type: input } }
        note: Input tokens get histograms of their own. These record 0 for a call without usage, so their counts are higher.
      - convert: split_signal
        reversible: true
        on: { metrics: [gen_ai.client.inference.operation.output_tokens] }
        options: { from: gen_ai.client.token.usage, attributes: { gen_ai.token.type: output } }
        note: Output tokens get a histogram of their own, which also records 0 for a call without usage.
      - remove: metrics
        definition:
          name: gen_ai.client.token.usage
          instrument: histogram
          unit: "{token}"
          buckets: [1, 4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216, 67108864]
          stability: development
          brief: Input or output tokens for each call.
          attributes:
            - ref_group: gen_ai.measured_call
            - { ref: gen_ai.token.type, requirement_level: required }
      - remove: attributes
        definition:
          key: gen_ai.token.type
          type:
            members:
              - { id: input, value: input, brief: Tokens sent to the model. }
              - { id: output, value: output, brief: Tokens that it generated. }
          stability: development
          brief: Which tokens were counted.
