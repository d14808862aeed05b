# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
span_refinements:
  - id: ag2.agent
    ref: gen_ai.invoke_agent.internal
    stability: development
    brief: One turn of an agent. A turn for an envelope nests under that envelope.
    match:
      attributes: { ag2.span.type: agent, gen_ai.operation.name: invoke_agent }
    builders:
      - { name: ag2Agent, fixed: { ag2.span.type: agent, gen_ai.operation.name: invoke_agent } }
    events:
      - ref: exception
      - ref: checkpoint.write
      - ref: checkpoint.read
    attributes:
      - ref_group: ag2.span
      - { ref: ag2.span.dropped_events, requirement_level: opt_in }

  - id: ag2.llm
    ref: gen_ai.client.inference
    stability: development
    brief: One model call in a turn.
    match:
      attributes: { ag2.span.type: llm }
    builders:
      - { name: ag2Chat, fixed: { ag2.span.type: llm, gen_ai.operation.name: chat } }
      - { name: ag2GenerateContent, fixed: { ag2.span.type: llm, gen_ai.operation.name: generate_content } }
      - { name: ag2TextCompletion, fixed: { ag2.span.type: llm, gen_ai.operation.name: text_completion } }
    attributes:
      - ref_group: ag2.span
      - { ref: openai.api.type, requirement_level: opt_in }
      - { ref: openai.request.service_tier, requirement_level: opt_in }
      - { ref: openai.response.service_tier, requirement_level: opt_in }
      - { ref: openai.response.system_fingerprint, requirement_level: opt_in }
      - { ref: azure.resource_provider.namespace, requirement_level: opt_in }
      - { ref: aws.bedrock.guardrail.id, requirement_level: opt_in }
      - { ref: aws.bedrock.knowledge_base.id, requirement_level: opt_in }

  - id: ag2.tool
    ref: gen_ai.execute_tool
    stability: development
    brief: One tool call in a turn. The turn may go on after it fails.
    match:
      attributes: { ag2.span.type: tool }
    builders:
      - { name: ag2Tool, fixed: { ag2.span.type: tool, gen_ai.operation.name: execute_tool } }
    events:
      - ref: exception
      - ref: checkpoint.write
      - ref: checkpoint.read
    attributes:
      - ref_group: ag2.span
      - { ref: ag2.span.dropped_events, requirement_level: opt_in }
      - { ref: ag2.tool.call.result.truncated, requirement_level: opt_in }
      - { ref: gen_ai.transfer.mode, requirement_level: opt_in }
      - { ref: gen_ai.transfer.target.name, requirement_level: opt_in }

spans:
  - type: ag2.human_input
    kind: internal
    stability: development
    brief: A wait for a person's answer.
    name:
      templates:
        - pattern: "await_human_input {gen_ai.agent.name}"
        - pattern: "await_human_input"
    match:
      attributes: { ag2.span.type: human_input }
    builders:
      - { name: humanInput, fixed: { ag2.span.type: human_input, gen_ai.operation.name: await_human_input } }
    events:
      - ref: exception
    attributes:
      - ref_group: ag2.span
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.inherited
      - { ref: ag2.human_input.prompt, requirement_level: opt_in }
      - { ref: ag2.human_input.response, requirement_level: opt_in }

  - type: ag2.usage
    kind: internal
    role: usage
    role_when:
      - { role: usage_copy, when: { attributes: { ag2.usage.kind: model_call } } }
      - { role: roll_up, when: { attributes: { ag2.usage.kind: subtask } } }
    stability: development
    brief: An instant that records tokens spent.
    note: Python AG2 writes one beside every model call, with the same counts. A `subtask` covers a worker and its workers.
    name:
      templates:
        - pattern: "record_usage {ag2.usage.kind}"
    match:
      attributes: { ag2.span.type: usage }
    builders:
      - { name: recordUsage, fixed: { ag2.span.type: usage } }
    attributes:
      - ref_group: ag2.span
      - ref_group: gen_ai.inherited
      - { ref: ag2.usage.kind, requirement_level: required }
      - ref: ag2.usage.label
      - ref: ag2.usage.total_tokens
      - ref: gen_ai.provider.name
      - ref: gen_ai.response.model
      - ref: gen_ai.usage.input_tokens
      - ref: gen_ai.usage.output_tokens
      - ref: gen_ai.usage.cache_read.input_tokens
      - ref: gen_ai.usage.cache_write.input_tokens
      - ref: gen_ai.usage.reasoning.output_tokens

metrics:
  - name: ag2.human_input.duration
    instrument: histogram
    unit: s
    buckets: [1, 5, 15, 30, 60, 120, 300, 600, 1800, 3600]
    stability: development
    brief: How long an agent waited for a person.
    attributes:
      - ref_group: failure
      - ref: gen_ai.agent.name
