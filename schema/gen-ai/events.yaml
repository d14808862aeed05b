# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
events:
  - name: gen_ai.client.inference.operation.details
    severity: 5
    stability: development
    brief: A model call's attributes and content, as a log record that can be stored apart from the trace.
    attributes:
      - ref_group: gen_ai.inference

  - name: gen_ai.evaluation.result
    stability: development
    brief: A verdict on the quality of a response.
    attributes:
      - ref_group: failure
      - { ref: gen_ai.evaluation.name, requirement_level: required }
      - { ref: gen_ai.evaluation.score.value, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.evaluation.score.label, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.evaluation.explanation
      - ref: gen_ai.response.id

  - name: gen_ai.client.realtime_session.started
    severity: 9
    stability: development
    brief: A live session with a model began.
    attributes:
      - ref_group: gen_ai.model
      - ref_group: server
      - { ref: gen_ai.realtime_session.id, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.conversation.id

  - name: gen_ai.client.realtime_session.ended
    severity: 9
    stability: development
    brief: A live session with a model ended.
    note: With `error.type`, its severity is 13.
    attributes:
      - ref_group: failure
      - ref_group: gen_ai.model
      - ref_group: server
      - { ref: gen_ai.realtime_session.id, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.conversation.id

  - name: gen_ai.client.inference.exception
    severity: 13
    stability: development
    brief: A model call threw.
    attributes:
      - ref_group: exception

  - name: gen_ai.client.embeddings.exception
    severity: 13
    stability: development
    brief: An embeddings call threw.
    attributes:
      - ref_group: exception

  - name: gen_ai.client.invoke_agent.exception
    severity: 13
    stability: development
    brief: A call to a remote agent threw.
    attributes:
      - ref_group: exception

  - name: gen_ai.client.fetch_response.exception
    severity: 13
    stability: development
    brief: Fetching a stored response threw.
    attributes:
      - ref_group: exception

  - name: gen_ai.invoke_agent.exception
    severity: 13
    stability: development
    brief: An agent or workflow in this process threw.
    attributes:
      - ref_group: exception

  - name: gen_ai.execute_tool.exception
    severity: 13
    stability: development
    brief: A tool threw.
    attributes:
      - ref_group: exception

  - name: gen_ai.client.operation.exception
    severity: 13
    stability: development
    brief: An operation that has no exception event of its own threw.
    attributes:
      - ref_group: exception
