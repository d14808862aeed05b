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
      - &error_type { convert: error_type, reversible: false }
      - &tool_definitions { convert: tool_definitions, reversible: false }
      - { convert: vercel_messages, reversible: false }
      - &required_finish_reasons { convert: required_finish_reasons, reversible: false }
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
          keys:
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
      - { convert: openinference_agent, when: &an_agent { attributes: { openinference.span.kind: AGENT } } }
      - convert: fill
        when: *an_agent
        options: { gen_ai.agent.name: { from_name: '^(?<value>.+)\.run$' } }
      - *provider_names
      - *finish_reasons
      - *cached_tokens
      - *error_type
      - { convert: openinference_messages, reversible: false }
      - *required_finish_reasons
      - *conventional_names
    deviations:
      - rule: missing-attribute
        attribute: error.type
        note: OpenInference sets no error.type.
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
          gen_ai.workflow.name: { from: traceloop.entity.name, when: { attributes: { traceloop.span.kind: workflow } } }
          gen_ai.agent.name: { from: traceloop.entity.name, when: { attributes: { traceloop.span.kind: agent } } }
          gen_ai.tool.name: { from: traceloop.entity.name, when: { attributes: { traceloop.span.kind: tool } } }
      - convert: openllmetry_finish_reasons
      - *provider_names
      - *finish_reasons
      - *cached_tokens
      - *error_type
      - *tool_definitions
      - { convert: openllmetry_messages, reversible: false }
      - *required_finish_reasons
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
          gen_ai.workflow.nodes,
          gen_ai.workflow.edges,
          llm.request.type,
          llm.request.functions.*,
          traceloop.span.kind,
          traceloop.workflow.name,
          traceloop.entity.name,
          traceloop.entity.path,
        ]
