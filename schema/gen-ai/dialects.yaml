# yaml-language-server: $schema=../registry.schema.json
# Slips that any emitter may make. These run on every span without a stamp, after its dialect's changes.
repairs:
  - convert: alias_keys
    options:
      keys:
        gen_ai.usage.cached_tokens: &cache_read gen_ai.usage.cache_read.input_tokens
        gen_ai.usage.cached_input_tokens: *cache_read
        gen_ai.usage.cache_read_tokens: *cache_read
        gen_ai.usage.cache_read_input_tokens: *cache_read
        gen_ai.usage.input_tokens.cached: *cache_read
        gen_ai.usage.prompt_tokens_details.cached_tokens: *cache_read
        gen_ai.usage.cache_creation_input_tokens: &cache_write gen_ai.usage.cache_creation.input_tokens
        gen_ai.usage.cache_write_input_tokens: *cache_write
        gen_ai.usage.cache_write_tokens: *cache_write
        gen_ai.usage.prompt_tokens_details.cache_creation_tokens: *cache_write
        gen_ai.usage.reasoning_tokens: &reasoning gen_ai.usage.reasoning.output_tokens
        gen_ai.usage.thinking_tokens: *reasoning
        gen_ai.usage.output_tokens.reasoning: *reasoning
        gen_ai.usage.completion_tokens_details.reasoning_tokens: *reasoning
  - convert: typed_values
  - convert: token_totals
    note: Versions that have `gen_ai.system` count the cache in on their way to 1.40.
    when: { absent: [gen_ai.system, gen_ai.usage.cache_write.input_tokens] }
    options: { reasoning: *reasoning, total: gen_ai.usage.total_tokens }
  - convert: server_address
  - convert: alias_units
    options:
      prefix: gen_ai.
      units: { "{token}": [token, tokens, "{tokens}"], s: [sec, second, seconds] }
  - convert: error_type
  - convert: system_instructions
  - convert: tool_definitions
  - convert: openai_messages

# Libraries whose spans can be read and converted, but not written.
dialects:
  - name: vercel-ai
    brief: "The Vercel AI SDK: the `ai.*` spans of version 6 and of version 7's legacy mode, and version 7's own."
    base: gen-ai@1.41
    match:
      - present: [ai.operationId]
      - { scope: gen_ai, present: [gen_ai.operation.name] }
    changes:
      - convert: alias_keys
        reversible: false
        options:
          keys:
            gen_ai.system: gen_ai.provider.name
            gen_ai.client.operation.time_to_first_chunk: gen_ai.response.time_to_first_chunk
            ai.model.provider: gen_ai.provider.name
            ai.model.id: gen_ai.request.model
            ai.telemetry.functionId: gen_ai.agent.name
            ai.settings.maxOutputTokens: gen_ai.request.max_tokens
            ai.settings.maxTokens: gen_ai.request.max_tokens
            ai.settings.temperature: gen_ai.request.temperature
            ai.settings.topP: gen_ai.request.top_p
            ai.settings.topK: gen_ai.request.top_k
            ai.settings.frequencyPenalty: gen_ai.request.frequency_penalty
            ai.settings.presencePenalty: gen_ai.request.presence_penalty
            ai.settings.stopSequences: gen_ai.request.stop_sequences
            ai.settings.seed: gen_ai.request.seed
            ai.response.id: gen_ai.response.id
            ai.response.model: gen_ai.response.model
            ai.usage.inputTokens: gen_ai.usage.input_tokens
            ai.usage.promptTokens: gen_ai.usage.input_tokens
            ai.usage.outputTokens: gen_ai.usage.output_tokens
            ai.usage.completionTokens: gen_ai.usage.output_tokens
            ai.usage.inputTokenDetails.cacheReadTokens: gen_ai.usage.cache_read.input_tokens
            ai.usage.cachedInputTokens: gen_ai.usage.cache_read.input_tokens
            ai.usage.inputTokenDetails.cacheWriteTokens: gen_ai.usage.cache_creation.input_tokens
            ai.usage.outputTokenDetails.reasoningTokens: gen_ai.usage.reasoning.output_tokens
            ai.usage.reasoningTokens: gen_ai.usage.reasoning.output_tokens
            ai.toolCall.name: gen_ai.tool.name
            ai.toolCall.id: gen_ai.tool.call.id
            ai.toolCall.args: gen_ai.tool.call.arguments
            ai.toolCall.result: gen_ai.tool.call.result
      - convert: fill
        note: "`ai.generateText` and its kin become `invoke_agent`, their model calls `chat`, and `ai.toolCall` `execute_tool`."
        options:
          gen_ai.operation.name:
            from: ai.operationId
            values:
              ai.generateText: invoke_agent
              ai.streamText: invoke_agent
              ai.generateObject: invoke_agent
              ai.streamObject: invoke_agent
              ai.generateText.doGenerate: chat
              ai.streamText.doStream: chat
              ai.generateObject.doGenerate: chat
              ai.streamObject.doStream: chat
              ai.embed.doEmbed: embeddings
              ai.embedMany.doEmbed: embeddings
              ai.toolCall: execute_tool
          gen_ai.usage.input_tokens:
            from: ai.usage.tokens
            take: true
            when: { attributes: { gen_ai.operation.name: embeddings } }
          gen_ai.request.stream:
            from: ai.operationId
            values: { ai.streamText.doStream: true, ai.streamObject.doStream: true }
          gen_ai.response.time_to_first_chunk: { from: ai.response.msToFirstChunk, divide_by: 1000 }
      - { convert: single_finish_reason, options: { from: ai.response.finishReason } }
      - &provider_names { convert: provider_names, reversible: false }
      - &finish_reasons { convert: finish_reasons, reversible: false }
      - &cached_tokens { convert: cached_tokens, reversible: false }
      - { convert: vercel_messages, reversible: false }
      - &conventional_names { convert: conventional_names, reversible: false }
    deviations:
      - rule: missing-attribute
        attribute: error.type
        note: The AI SDK sets no error.type.
      - rule: span-name
        spans: [gen_ai.invoke_agent.internal]
        note: The AI SDK names an agent's span after the model.
      - rule: unknown-attribute
        attribute: gen_ai.client.operation.duration
        note: &metric_name The AI SDK uses a metric's name as a span attribute.
      - { rule: unknown-attribute, attribute: gen_ai.client.operation.time_to_first_chunk, note: *metric_name }
      - { rule: unknown-attribute, attribute: gen_ai.client.operation.time_per_output_chunk, note: *metric_name }
      - { rule: unknown-attribute, attribute: gen_ai.execute_tool.duration, note: *metric_name }
    capture_off: Set `recordInputs` and `recordOutputs` to false in the AI SDK's telemetry settings.
    keys:
      content:
        [
          ai.prompt,
          ai.prompt.messages,
          ai.result.*,
          ai.value,
          ai.values,
          ai.embedding,
          ai.embeddings,
          ai.documents,
          ai.query,
          ai.response.text,
          ai.response.reasoning,
          ai.response.object,
          ai.response.toolCalls,
          ai.response.files,
        ]
      sensitive: [ai.request.headers.*, ai.response.providerMetadata]
      content_if:
        ai.response.providerMetadata: '"(logprobs|text|content|reasoning\w*|grounding\w*)"\s*:\s*[["{]'
      safe:
        [
          ai.operationId,
          operation.name,
          resource.name,
          ai.prompt.format,
          ai.prompt.tools,
          ai.prompt.toolChoice,
          ai.response.finishReason,
          ai.response.timestamp,
          ai.schema,
          ai.schema.name,
          ai.schema.description,
          ai.settings.output,
          ai.settings.mode,
        ]

  - name: openinference
    brief: Arize's OpenInference instrumentations, which write `llm.*` keys and index their lists.
    base: gen-ai@1.41
    match:
      - present: [openinference.span.kind]
    changes:
      - convert: alias_keys
        reversible: false
        options:
          keys:
            llm.token_count.prompt: gen_ai.usage.input_tokens
            llm.token_count.completion: gen_ai.usage.output_tokens
            llm.token_count.prompt_details.cache_read: gen_ai.usage.cache_read.input_tokens
            llm.token_count.prompt_details.cache_write: gen_ai.usage.cache_creation.input_tokens
            llm.token_count.completion_details.reasoning: gen_ai.usage.reasoning.output_tokens
            llm.request.model_name: gen_ai.request.model
            llm.response.model_name: gen_ai.response.model
            embedding.model_name: gen_ai.request.model
            agent.name: gen_ai.agent.name
            tool.name: gen_ai.tool.name
            tool.description: gen_ai.tool.description
            tool.id: gen_ai.tool.call.id
      - convert: fill
        note: Chains, rerankers, guardrails and evaluators have no operation in the conventions.
        options:
          gen_ai.operation.name:
            - value: text_completion
              when:
                attributes: &llm { openinference.span.kind: LLM }
                present: llm.prompts
                absent: &first_message llm.input_messages.0.message.role
            - value: text_completion
              when: { attributes: *llm, present: llm.prompts.0.prompt.text, absent: *first_message }
            - from: openinference.span.kind
              values:
                { LLM: chat, EMBEDDING: embeddings, TOOL: execute_tool, AGENT: invoke_agent, RETRIEVER: retrieval }
      - convert: single_finish_reason
        when: &an_operation { attributes: { openinference.span.kind: [LLM, EMBEDDING, TOOL, AGENT, RETRIEVER] } }
        options: { from: llm.finish_reason }
      - convert: json_fields
        when: *an_operation
        options:
          from: [llm.invocation_parameters, embedding.invocation_parameters]
          keys: &parameters
            model: gen_ai.request.model
            n: gen_ai.request.choice.count
            candidate_count: gen_ai.request.choice.count
            temperature: gen_ai.request.temperature
            top_p: gen_ai.request.top_p
            top_k: gen_ai.request.top_k
            frequency_penalty: gen_ai.request.frequency_penalty
            presence_penalty: gen_ai.request.presence_penalty
            seed: gen_ai.request.seed
            max_tokens: gen_ai.request.max_tokens
            max_completion_tokens: gen_ai.request.max_tokens
            max_output_tokens: gen_ai.request.max_tokens
            stop: gen_ai.request.stop_sequences
            stop_sequences: gen_ai.request.stop_sequences
            encoding_format: gen_ai.request.encoding_formats
            stream: gen_ai.request.stream
      - convert: fill
        when: *an_operation
        options:
          # Phoenix and Langfuse read the session from this key, so it stays.
          gen_ai.conversation.id: { from: session.id }
          # `llm.provider` is who hosts the model, and `llm.system` whose API it is.
          gen_ai.provider.name:
            - { from: llm.system, take: true, when: { attributes: { llm.system: vertexai } } }
            - { from: llm.provider, take: true }
            - { from: llm.system, take: true }
      - convert: model_name
        when: *an_operation
        options: { from: llm.model_name }
      - { convert: openinference_agent, when: { attributes: { openinference.span.kind: [AGENT, CHAIN] } } }
      - convert: fill
        when: { attributes: { openinference.span.kind: AGENT } }
        options: { gen_ai.agent.name: { from_name: '^(?<value>.+)\.run$' } }
      - *provider_names
      - *finish_reasons
      - *cached_tokens
      - { convert: openinference_messages, reversible: false }
      - *conventional_names
    deviations:
      - rule: missing-attribute
        attribute: error.type
        note: OpenInference sets no error.type.
      - rule: missing-attribute
        attribute: gen_ai.provider.name
        when: { status: error }
        note: Some of OpenInference's instrumentations name the provider only once it has answered.
    running_totals: openinference.instrumentation.smolagents
    capture_off: Set OPENINFERENCE_HIDE_INPUTS and OPENINFERENCE_HIDE_OUTPUTS to true.
    keys:
      content:
        [
          input.value,
          output.value,
          input.images.*,
          output.images.*,
          input.documents.*,
          output.documents.*,
          llm.input_messages,
          llm.input_messages.*,
          llm.output_messages,
          llm.output_messages.*,
          llm.function_call,
          llm.prompts,
          llm.prompts.*,
          llm.completions.*,
          llm.choices.*,
          llm.prompt_template.template,
          llm.prompt_template.variables,
          embedding.embeddings.*,
          retrieval.documents,
          retrieval.documents.*,
          crew_agents,
          crew_inputs,
          crew_tasks,
          smolagents.task,
          reranker.query,
          reranker.input_documents.*,
          reranker.output_documents.*,
        ]
      # They are meant for settings and a schema, but some instrumentations put the whole request or the arguments there.
      sensitive: [llm.invocation_parameters, embedding.invocation_parameters, tool.parameters]
      content_if:
        llm.invocation_parameters: '"(instructions|system|system_instruction|prompt|input|messages|contents|prediction)"'
        embedding.invocation_parameters: '"input"'
        tool.parameters: '^(?!.*"properties"\s*:).*":'
      safe_if:
        # While it has only the fields that LangChain and LangGraph put there.
        metadata: '^\{(?!.*"(?!l[cs]_|langgraph_|(langchain[\w-]*|checkpoint_ns|thread_id)")[^"]*"\s*:)".*\}$'
      safe:
        [
          openinference.span.kind,
          input.mime_type,
          output.mime_type,
          llm.system,
          llm.provider,
          llm.model_name,
          llm.finish_reason,
          llm.tools.*.tool.json_schema,
          llm.prompt_template.version,
          tool.json_schema,
          reranker.model_name,
          crew_id,
          crew_key,
          task_id,
          task_key,
          smolagents.managed_agents.*.name,
          smolagents.managed_agents.*.description,
          smolagents.tools_names,
          tool.cache_function,
          graph.node.id,
          graph.node.name,
          graph.node.parent_id,
        ]

  - name: openllmetry
    brief: Traceloop's OpenLLMetry instrumentations, with messages as JSON or, in older releases, as indexed keys.
    base: gen-ai@1.41
    match:
      - scope: "@traceloop/"
      - { scope: opentelemetry.instrumentation.anthropic, present: [gen_ai.usage.total_tokens] }
      - present: [gen_ai.is_streaming]
      - present: [llm.request.type]
      - present: [traceloop.span.kind]
      - present: [traceloop.workflow.name]
      - { scope: opentelemetry.instrumentation.langchain, attributes: { gen_ai.provider.name: [langchain, langgraph] } }
      - { scope: opentelemetry.instrumentation.langchain, attributes: { gen_ai.system: [langchain, langgraph] } }
      - present: [gen_ai.prompt.0.content]
      - present: [gen_ai.prompt.0.role]
      - present: [gen_ai.completion.0.content]
    changes:
      - convert: alias_keys
        reversible: false
        options:
          keys:
            gen_ai.system: gen_ai.provider.name
            gen_ai.usage.prompt_tokens: gen_ai.usage.input_tokens
            gen_ai.usage.completion_tokens: gen_ai.usage.output_tokens
            gen_ai.usage.cache_read_input_tokens: gen_ai.usage.cache_read.input_tokens
            gen_ai.usage.cache_creation_input_tokens: gen_ai.usage.cache_creation.input_tokens
            gen_ai.usage.reasoning_tokens: gen_ai.usage.reasoning.output_tokens
            llm.usage.reasoning_tokens: gen_ai.usage.reasoning.output_tokens
            llm.is_streaming: gen_ai.request.stream
            gen_ai.is_streaming: gen_ai.request.stream
            gen_ai.openai.system_fingerprint: openai.response.system_fingerprint
            gen_ai.openai.response.system_fingerprint: openai.response.system_fingerprint
            llm.top_k: gen_ai.request.top_k
            llm.frequency_penalty: gen_ai.request.frequency_penalty
            llm.presence_penalty: gen_ai.request.presence_penalty
      - convert: fill
        note: The spans of its decorators get their operation too, but a task has none in the conventions.
        options:
          gen_ai.operation.name:
            # Older releases give Anthropic's Messages API the type `completion`.
            - { from: llm.request.type, values: { completion: chat }, from_name: '^anthropic\.chat$', take: true }
            - from: llm.request.type
              values: { chat: chat, completion: text_completion, embedding: embeddings }
              take: true
            - from: traceloop.span.kind
              values: { workflow: invoke_workflow, agent: invoke_agent, tool: execute_tool }
          gen_ai.workflow.name:
            { from: traceloop.entity.name, when: { attributes: { gen_ai.operation.name: invoke_workflow } } }
          gen_ai.agent.name:
            - { from: traceloop.entity.name, when: { attributes: { traceloop.span.kind: agent } } }
            # A LangChain agent's calls may lie beside its span, not below it.
            - {
                from: traceloop.association.properties.lc_agent_name,
                when: { attributes: { gen_ai.operation.name: chat } },
              }
          gen_ai.tool.name: { from: traceloop.entity.name, when: { attributes: { traceloop.span.kind: tool } } }
      - convert: openllmetry_finish_reasons
      - *provider_names
      - *finish_reasons
      - *cached_tokens
      - { convert: openllmetry_messages, reversible: false }
      - *conventional_names
    deviations:
      - rule: missing-attribute
        attribute: error.type
        note: OpenLLMetry sets no error.type.
      - rule: unknown-attribute
        attribute: gen_ai.usage.total_tokens
        note: OpenLLMetry adds a total, which the conventions do not have.
      - rule: invalid-structure
        attribute: gen_ai.tool.definitions
        note: OpenLLMetry keeps the provider's own shape for tool definitions.
      - rule: invalid-json
        attribute: gen_ai.system_instructions
        note: OpenLLMetry writes an agent's instructions as plain text.
      - rule: unknown-attribute
        attribute: gen_ai.prompt.*
        note: &indexed_keys Older releases of OpenLLMetry write messages as indexed keys.
      - { rule: unknown-attribute, attribute: gen_ai.completion.*, note: *indexed_keys }
      - rule: unknown-attribute
        attribute: gen_ai.openai.api_base
        note: OpenLLMetry records the provider's URL under a key of its own.
    capture_off: Set TRACELOOP_TRACE_CONTENT to false.
    keys:
      content:
        [
          gen_ai.prompt.*,
          gen_ai.completion.*,
          gen_ai.task.input,
          gen_ai.task.output,
          traceloop.entity.input,
          traceloop.entity.output,
          traceloop.prompt.template,
          traceloop.prompt.template_variables.*,
          mcp.response.value,
        ]
      sensitive: [gen_ai.openai.api_base]
      safe:
        [
          gen_ai.prompt.*.role,
          gen_ai.completion.*.role,
          gen_ai.completion.*.finish_reason,
          gen_ai.task.id,
          gen_ai.task.name,
          gen_ai.task.parent.id,
          gen_ai.task.status,
          gen_ai.usage.total_tokens,
          gen_ai.workflow.nodes,
          gen_ai.workflow.edges,
          llm.request.type,
          llm.request.functions.*,
          traceloop.association.properties.checkpoint_ns,
          traceloop.association.properties.langgraph_*,
          traceloop.association.properties.lc_*,
          traceloop.association.properties.ls_*,
          traceloop.span.kind,
          traceloop.workflow.name,
          traceloop.entity.name,
          traceloop.entity.path,
        ]

  - name: pydantic-ai
    brief: Pydantic AI's own instrumentation.
    base: gen-ai@1.41
    match:
      - scope: pydantic-ai
    changes:
      - convert: alias_keys
        options:
          keys:
            gen_ai.system: gen_ai.provider.name
            gen_ai.client.operation.time_to_first_chunk: gen_ai.response.time_to_first_chunk
      - convert: fill
        note: Older releases name neither the operation nor the parts of the usage as the conventions do.
        options:
          gen_ai.operation.name:
            - { value: invoke_agent, from_name: ^agent run$ }
            - { value: execute_tool, when: { present: gen_ai.tool.name } }
          gen_ai.agent.name: { from: agent_name }
          gen_ai.tool.call.arguments: { from: tool_arguments, take: true }
          gen_ai.tool.call.result: { from: tool_response, take: true }
          gen_ai.usage.cache_read.input_tokens: { from: gen_ai.usage.details.cache_read_tokens }
          gen_ai.usage.cache_creation.input_tokens: { from: gen_ai.usage.details.cache_write_tokens }
          gen_ai.usage.reasoning.output_tokens:
            - from: gen_ai.usage.details.reasoning_tokens
            - from: gen_ai.usage.details.thoughts_tokens
      - *provider_names
      - *conventional_names
    deviations:
      - { rule: missing-attribute, attribute: error.type, note: Pydantic AI sets no error.type. }
    capture_off: Set `include_content` to False in Pydantic AI's InstrumentationSettings.
    keys:
      content: [final_result, pydantic_ai.all_messages, all_messages_events, model_request_parameters]
      safe:
        - agent_name
        - model_name
        - operation.cost
        - logfire.json_schema
        - gen_ai.agent.call.id
        - gen_ai.aggregated_usage.*
        - gen_ai.usage.details.*
        - pydantic_ai.active_capabilities
        - pydantic_ai.capabilities
        - pydantic_ai.instructions
        - pydantic_ai.toolsets
        - pydantic_ai.cache.*
        - pydantic_ai.*.retry.*
        - pydantic_ai.*_conversation_id
        - pydantic_ai.provider.request_id
        - pydantic_ai.tool.failure_stage
        - pydantic_ai.tool.deferral.name

  - name: google-adk
    brief: Google's Agent Development Kit, in both of its telemetry schemas.
    base: gen-ai@1.41
    match:
      - scope: gcp.vertex.agent
    changes:
      - &old_provider_key { convert: alias_keys, options: { keys: { gen_ai.system: gen_ai.provider.name } } }
      - convert: alias_values
        note: After parallel calls, which each have their span, ADK adds one for merging their results. That is no tool.
        when: &merged { attributes: { gen_ai.tool.name: (merged tools) } }
        options: { gen_ai.operation.name: { execute_tool: merge_tool_results } }
      - convert: fill
        when: *merged
        options: { gcp.vertex.agent.merged_name: { from: gen_ai.tool.name, take: true } }
      - convert: fill
        note: "`call_llm` repeats the usage of the model call inside it, so it gets an operation of its own and not `chat`."
        options:
          gen_ai.operation.name:
            - { value: call_llm, from_name: ^call_llm$ }
            # Its agents' metrics and its log events leave the operation out.
            - { value: invoke_agent, from_name: '^gen_ai\.invoke_agent\.' }
            - { value: generate_content, from_name: '^gen_ai\.client\.inference\.operation\.details$' }
          gen_ai.conversation.id: { from: gcp.vertex.agent.session_id }
          gen_ai.tool.call.arguments: { from: gcp.vertex.agent.tool_call_args, take: true }
          gen_ai.tool.call.result: { from: gcp.vertex.agent.tool_response, take: true }
      - *provider_names
      - *finish_reasons
      - *conventional_names
    deviations:
      - rule: missing-attribute
        attribute: gen_ai.operation.name
        note: ADK leaves the operation off its log events, and off the `call_llm` span around each model call in its first schema.
      - { rule: span-name, when: *merged, note: ADK writes the merging of parallel tools' results as a tool. }
      - rule: renamed-value
        attribute: gen_ai.system
        note: ADK's first schema calls the provider `gemini`.
    capture_off: Set ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS to false.
    keys:
      content:
        - gcp.vertex.agent.data
        - gcp.vertex.agent.llm_request
        - gcp.vertex.agent.llm_response
        - gcp.vertex.agent.tool_call_args
        - gcp.vertex.agent.tool_response
        - adk.experimental.grounding.web_search_queries
        - adk.experimental.grounding.source_uris
      safe:
        - gcp.vertex.agent.*_id
        - gcp.vertex.agent.associated_event_ids
        - gcp.vertex.agent.merged_name
        - gen_ai.compaction.*
        - gen_ai.tool.version
        - gen_ai.usage.experimental.*
        - gen_ai.workflow.nested
        - adk.experimental.root_agent.name
        - adk.experimental.response.source

  - name: strands
    brief: Strands Agents, with messages as one event each or, after its opt-in, on events of a call's details.
    base: gen-ai@1.41
    match:
      - scope: strands.telemetry
      - attributes: { gen_ai.system: strands-agents }
      - attributes: { gen_ai.provider.name: strands-agents }
    changes:
      - convert: alias_keys
        options:
          keys:
            gen_ai.system: gen_ai.provider.name
            gen_ai.usage.prompt_tokens: gen_ai.usage.input_tokens
            gen_ai.usage.completion_tokens: gen_ai.usage.output_tokens
            gen_ai.usage.cache_read_input_tokens: gen_ai.usage.cache_read.input_tokens
            gen_ai.usage.cache_write_input_tokens: gen_ai.usage.cache_creation.input_tokens
      - &by_total { convert: token_totals, options: { total: gen_ai.usage.total_tokens } }
      - convert: fill
        options:
          gen_ai.response.time_to_first_chunk: { from: gen_ai.server.time_to_first_token, divide_by: 1000 }
          gen_ai.tool.call.arguments:
            {
              from: content,
              event: gen_ai.tool.message,
              when: &a_tool { attributes: { gen_ai.operation.name: execute_tool } },
            }
          gen_ai.tool.call.result: { from: message, event: gen_ai.choice, when: *a_tool }
      - convert: message_events
      - { remove: events, definition: { name: gen_ai.system.message, stability: development, brief: Instructions. } }
      - { remove: events, definition: { name: gen_ai.user.message, stability: development, brief: A user's message. } }
      - {
          remove: events,
          definition: { name: gen_ai.assistant.message, stability: development, brief: An earlier answer. },
        }
      - {
          remove: events,
          definition: { name: gen_ai.tool.message, stability: development, brief: A tool's call or result. },
        }
      - { remove: events, definition: { name: gen_ai.choice, stability: development, brief: An answer. } }
      - { convert: lift_events, options: { event: gen_ai.client.inference.operation.details } }
      - *finish_reasons
      - *conventional_names
    deviations:
      - { rule: span-name, spans: [gen_ai.client.inference], note: Strands leaves the model out of a call's name. }
    running_totals: strands.telemetry
    capture_off: Add `gen_ai_unredacted_attributes=` to OTEL_SEMCONV_STABILITY_OPT_IN.
    keys:
      content: [system_prompt]
      safe:
        - event_loop.cycle_id
        - event_loop.parent_cycle_id
        - gen_ai.agent.tools
        - gen_ai.event.start_time
        - gen_ai.event.end_time
        - gen_ai.server.request.duration
        - gen_ai.server.time_to_first_token
        - gen_ai.tool.json_schema
        - gen_ai.tool.status
        - gen_ai.usage.total_tokens
        - strands.cancellation.type

  - name: microsoft-agent-framework
    brief: Microsoft Agent Framework for Python.
    base: gen-ai@1.41
    match:
      - scope: agent_framework
    changes: [*old_provider_key, *provider_names, *finish_reasons, *conventional_names]
    deviations:
      - rule: wrong-type
        attribute: gen_ai.response.finish_reasons
        note: Agent Framework writes the list as JSON text.
      - {
          rule: implausible-value,
          attribute: server.address,
          note: &url Agent Framework writes the whole URL as the address.,
        }
      - { rule: missing-attribute, attribute: server.port, note: *url }
    capture_off: Leave ENABLE_SENSITIVE_DATA unset.
    keys:
      sensitive: [workflow.definition]
      safe:
        - agent_framework.function.*
        - edge_group.*
        - executor.id
        - executor.type
        - message.destination_executor_id
        - message.payload_type
        - message.source_id
        - message.target_id
        - message.type
        - workflow.id
        - workflow.name
        - workflow_builder.name

  - name: mastra
    brief: Mastra's OpenTelemetry exporter.
    base: gen-ai@1.41
    match:
      - scope: "@mastra/"
      - present: [mastra.span.type]
    changes:
      - convert: alias_keys
        options: { keys: { gen_ai.usage.reasoning_tokens: gen_ai.usage.reasoning.output_tokens } }
      - *provider_names
      - *finish_reasons
    deviations:
      - { rule: wrong-type, attribute: gen_ai.response.finish_reasons, note: Mastra writes the list as JSON text. }
      - { rule: invalid-json, attribute: gen_ai.system_instructions, note: Mastra writes instructions as plain text. }
      - { rule: invalid-structure, attribute: gen_ai.tool.definitions, note: Mastra lists only the tools' names. }
    capture_off: Set `hideInput` and `hideOutput` in Mastra's tracing options.
    keys:
      content: [mastra.*.input, mastra.*.output, mastra.*.result, mastra.metadata.providerMetadata]
      sensitive: [mastra.metadata.headers, mastra.metadata.resourceId]
      safe:
        - mastra.span.type
        - mastra.completion_start_time
        - mastra.metadata.modelMetadata
        - mastra.metadata.runId
        - mastra.metadata.threadId
        - mastra.metadata.toolCallId
        - mastra.metadata.toolName
        - mastra.workflow_*.status
        - mastra.workflow_*.step_id
        - gen_ai.usage.audio_*_tokens
        - gen_ai.usage.cache_creation.*_input_tokens

  - name: litellm
    brief: LiteLLM's `otel` callback.
    base: gen-ai@1.41
    match:
      - scope: litellm
      - present: [litellm.call_id]
    changes:
      - convert: alias_keys
        options:
          keys:
            gen_ai.system: gen_ai.provider.name
            gen_ai.usage.prompt_tokens: gen_ai.usage.input_tokens
            gen_ai.usage.completion_tokens: gen_ai.usage.output_tokens
            llm.is_streaming: gen_ai.request.stream
      - convert: fill
        options: { gen_ai.operation.name: { from: llm.request.type } }
      - convert: alias_values
        note: LiteLLM names most operations after the function that was called.
        options:
          gen_ai.operation.name:
            completion: chat
            acompletion: chat
            responses: chat
            aresponses: chat
            anthropic_messages: chat
            atext_completion: text_completion
            embedding: embeddings
            aembedding: embeddings
      - convert: openllmetry_finish_reasons
      - *provider_names
      - *finish_reasons
      - convert: openllmetry_messages
      - *conventional_names
    deviations:
      - { rule: wrong-type, attribute: gen_ai.response.finish_reasons, note: LiteLLM writes the list as JSON text. }
      - { rule: span-name, note: LiteLLM names every call `litellm_request`. }
    capture_off: Set `litellm.turn_off_message_logging` to True.
    keys:
      content:
        - error.stack_trace
        - gen_ai.prompt.*
        - gen_ai.completion.*
        - llm.*.choices
        - llm.*.content
        - llm.*.messages
        - llm.*.stringified_raw_response
      # The proxy's settings, and who called it.
      sensitive:
        - hidden_params
        - metadata.user_api_key_*
        - metadata.requester_ip_address
        - metadata.requester_custom_headers
        - metadata.team_alias
        - metadata.team_id
        - metadata.user_agent
      safe:
        - gen_ai.cost.*
        - gen_ai.usage.total_tokens
        - gen_ai.request.id
        - litellm.call_id
        - litellm.model_group
        - litellm.provider.model
        - litellm.usage.provider_status
        - error.llm_provider
        # The raw request and response, under their provider's name.
        - llm.*.id
        - llm.*.model
        - llm.*.object
        - llm.*.stop_reason
        - llm.*.stream_options
        - llm.*.tools
        - llm.*.usage
        - metadata.applied_guardrails
        - metadata.usage_object

  - name: openlit
    brief: OpenLIT's instrumentations.
    base: gen-ai@1.41
    match:
      - scope: openlit
      - present: [gen_ai.application_name, gen_ai.environment]
    changes:
      - *old_provider_key
      - convert: fill
        note: A graph's span has the usage of its last message, which is not the sum that the conventions' keys promise.
        when: { attributes: { gen_ai.operation.name: invoke_workflow }, present: gen_ai.execution.mode }
        options:
          openlit.last_message.input_tokens: { from: gen_ai.usage.input_tokens, take: true }
          openlit.last_message.output_tokens: { from: gen_ai.usage.output_tokens, take: true }
          openlit.last_message.total_tokens: { from: gen_ai.usage.total_tokens, take: true }
      - convert: fill
        options:
          gen_ai.response.time_to_first_chunk:
            { from: gen_ai.server.time_to_first_token, when: { attributes: { gen_ai.request.stream: true } } }
      - *provider_names
      - *finish_reasons
      - *cached_tokens
    deviations:
      - rule: invalid-structure
        attribute: gen_ai.tool.definitions
        note: OpenLIT keeps the provider's own shape for tool definitions.
      - rule: rollup-below-children
        spans: [gen_ai.invoke_workflow.internal]
        note: OpenLIT gives a graph the usage of its last message.
    capture_off: Pass `capture_message_content=False` to `openlit.init`.
    keys:
      content:
        - gen_ai.agent.action.log
        - gen_ai.agent.action.tool_input
        - gen_ai.agent.actual_output
        - gen_ai.agent.context
        - gen_ai.agent.expected_output
        - gen_ai.agent.finish.*
        - gen_ai.agent.goal
        - gen_ai.agent.instructions
        - gen_ai.agent.task
        - gen_ai.agent.tool_results
        - gen_ai.content.*
        - gen_ai.execution.error
        - gen_ai.execution.input
        - gen_ai.execution.output
        - gen_ai.framework.error.message
        - gen_ai.framework.query.text
        - gen_ai.task.description
        - gen_ai.task.expected_output
        - gen_ai.tool.args
        - gen_ai.tool.error
        - gen_ai.tool.input
        - gen_ai.tool.output
        - gen_ai.tool.result
        - gen_ai.workflow.input
        - gen_ai.workflow.output
      sensitive: [gen_ai.request.user, gen_ai.user.id]
      safe:
        - gen_ai.agent.tools
        - gen_ai.application_name
        - gen_ai.client.operation.duration
        - gen_ai.client.token.usage
        - gen_ai.environment
        - gen_ai.execution.mode
        - gen_ai.execution.status
        - gen_ai.framework.error.class
        - gen_ai.framework.error.type
        - gen_ai.graph.*
        - gen_ai.sdk.version
        - gen_ai.server.time_per_output_token
        - gen_ai.server.time_to_first_token
        - gen_ai.usage.cost
        - gen_ai.usage.total_tokens

  - name: langfuse
    brief: Langfuse's SDKs, whose observations are spans with `langfuse.*` keys.
    base: gen-ai@1.41
    match:
      - scope: langfuse-sdk
      - present: [langfuse.observation.type]
    changes:
      - convert: fill
        note: Chains, events, guardrails, evaluators and plain spans have no operation in the conventions.
        options:
          gen_ai.operation.name:
            from: langfuse.observation.type
            values:
              { generation: chat, embedding: embeddings, tool: execute_tool, agent: invoke_agent, retriever: retrieval }
          gen_ai.request.model: { from: langfuse.observation.model.name }
          gen_ai.prompt.name: { from: langfuse.observation.prompt.name }
          gen_ai.conversation.id: { from: session.id }
          gen_ai.agent.name:
            { from_name: &whole "^(?<value>.+)$", when: { attributes: { langfuse.observation.type: agent } } }
      - convert: fill
        when: { attributes: { langfuse.observation.type: tool } }
        options:
          gen_ai.tool.name: { from_name: *whole }
          gen_ai.tool.call.arguments: { from: langfuse.observation.input, take: true }
          gen_ai.tool.call.result: { from: langfuse.observation.output, take: true }
      - convert: json_fields
        options: { from: [langfuse.observation.model.parameters], keys: *parameters }
      - convert: json_fields
        note: The usage is in Langfuse's own words or in the provider's.
        options:
          from: [langfuse.observation.usage_details]
          keys:
            input: gen_ai.usage.input_tokens
            input_tokens: gen_ai.usage.input_tokens
            prompt_tokens: gen_ai.usage.input_tokens
            output: gen_ai.usage.output_tokens
            output_tokens: gen_ai.usage.output_tokens
            completion_tokens: gen_ai.usage.output_tokens
            total: gen_ai.usage.total_tokens
            total_tokens: gen_ai.usage.total_tokens
            input_cache_read: gen_ai.usage.cache_read.input_tokens
            input_cached_tokens: gen_ai.usage.cache_read.input_tokens
            cache_read_input_tokens: gen_ai.usage.cache_read.input_tokens
            input_tokens_details.cached_tokens: gen_ai.usage.cache_read.input_tokens
            prompt_tokens_details.cached_tokens: gen_ai.usage.cache_read.input_tokens
            input_cache_creation: gen_ai.usage.cache_creation.input_tokens
            cache_creation_input_tokens: gen_ai.usage.cache_creation.input_tokens
            output_reasoning: gen_ai.usage.reasoning.output_tokens
            output_reasoning_tokens: gen_ai.usage.reasoning.output_tokens
            output_tokens_details.reasoning_tokens: gen_ai.usage.reasoning.output_tokens
            completion_tokens_details.reasoning_tokens: gen_ai.usage.reasoning.output_tokens
      - convert: langfuse_metadata
      - *provider_names
      - *by_total
      - convert: messages_from_text
        when: { attributes: { langfuse.observation.type: generation } }
        options: { input: langfuse.observation.input, output: langfuse.observation.output }
      - *conventional_names
    deviations:
      - { rule: missing-attribute, attribute: error.type, note: Langfuse records no error's class. }
      - { rule: missing-attribute, attribute: gen_ai.provider.name, note: Langfuse has no key for the provider. }
      - { rule: exceeds-total, note: Langfuse counts the cache and the reasoning apart from the input and the output. }
    capture_off: Set LANGFUSE_OBSERVE_DECORATOR_IO_CAPTURE_ENABLED to false, and give the client a `mask`.
    keys:
      content:
        - langfuse.observation.input
        - langfuse.observation.output
        - langfuse.observation.status_message
        - langfuse.trace.input
        - langfuse.trace.output
        - langfuse.experiment.item.expected_output
      sensitive: [langfuse.observation.model.parameters]
      safe:
        - gen_ai.usage.total_tokens
        - langfuse.environment
        - langfuse.release
        - langfuse.version
        - langfuse.experiment.*id
        - langfuse.*.metadata.checkpoint_ns
        - langfuse.*.metadata.langgraph_*
        - langfuse.*.metadata.lc_*
        - langfuse.*.metadata.ls_*
        - langfuse.*.metadata.thread_id
        - langfuse.observation.completion_start_time
        - langfuse.observation.cost_details
        - langfuse.observation.level
        - langfuse.observation.model.name
        - langfuse.observation.prompt.name
        - langfuse.observation.prompt.version
        - langfuse.observation.type
        - langfuse.observation.usage_details
        - langfuse.trace.name
