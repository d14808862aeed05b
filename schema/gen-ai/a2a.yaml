# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
attributes:
  - key: a2a.method.name
    type:
      members:
        - { id: send_message, value: SendMessage, stability: development, brief: Sends a message. }
        - id: send_streaming_message
          value: SendStreamingMessage
          stability: development
          brief: Sends a message and streams the updates.
        - { id: get_task, value: GetTask, stability: development, brief: Fetches a task. }
        - { id: list_tasks, value: ListTasks, stability: development, brief: Lists tasks. }
        - { id: cancel_task, value: CancelTask, stability: development, brief: Calls off a task. }
        - { id: subscribe_to_task, value: SubscribeToTask, stability: development, brief: Streams a task's updates. }
        - id: create_task_push_notification_config
          value: CreateTaskPushNotificationConfig
          stability: development
          brief: Sets up push notifications.
        - id: get_task_push_notification_config
          value: GetTaskPushNotificationConfig
          stability: development
          brief: Fetches push settings.
        - id: list_task_push_notification_configs
          value: ListTaskPushNotificationConfigs
          stability: development
          brief: Lists push settings.
        - id: delete_task_push_notification_config
          value: DeleteTaskPushNotificationConfig
          stability: development
          brief: Removes push settings.
        - id: get_extended_agent_card
          value: GetExtendedAgentCard
          stability: development
          brief: Fetches the card for authenticated clients.
    stability: development
    brief: The A2A method, whatever the transport calls it.
  - key: a2a.task.id
    type: string
    stability: development
    brief: The task that the call is about.
  - key: a2a.task.state
    type:
      members:
        - { id: submitted, value: TASK_STATE_SUBMITTED, stability: development, brief: Accepted but not begun. }
        - { id: working, value: TASK_STATE_WORKING, stability: development, brief: Under way. }
        - id: input_required
          value: TASK_STATE_INPUT_REQUIRED
          stability: development
          brief: Waiting for the caller's input.
        - id: auth_required
          value: TASK_STATE_AUTH_REQUIRED
          stability: development
          brief: Waiting for credentials.
        - { id: completed, value: TASK_STATE_COMPLETED, stability: development, brief: Finished. }
        - { id: canceled, value: TASK_STATE_CANCELED, stability: development, brief: Called off. }
        - { id: failed, value: TASK_STATE_FAILED, stability: development, brief: Ended by an error. }
        - { id: rejected, value: TASK_STATE_REJECTED, stability: development, brief: Refused by the agent. }
        - { id: unspecified, value: TASK_STATE_UNSPECIFIED, stability: development, brief: Not known. }
    stability: development
    brief: The last state that the task was seen in.
  - key: a2a.message.id
    type: string
    stability: development
    brief: The id of the message in the request.
  - key: a2a.message.reference_task_ids
    type: string[]
    stability: development
    brief: Earlier tasks that the message refers to.
  - key: a2a.tenant
    type: string
    stability: development
    brief: The tenant named in the request.
  - key: a2a.protocol.version
    type: string
    stability: development
    brief: The version of A2A in use.
    examples: ["1.0"]

attribute_groups:
  - id: a2a.call
    visibility: internal
    attributes:
      - ref_group: failure
      - { ref: a2a.method.name, requirement_level: required, sampling_relevant: true }
      - { ref: a2a.task.id, requirement_level: &one { conditionally_required: If there is exactly one. } }
      - { ref: a2a.task.state, requirement_level: *one }
      - { ref: gen_ai.conversation.id, requirement_level: *one, brief: The A2A context id. }
      - { ref: a2a.message.id, requirement_level: &sent { conditionally_required: If it is in the request. } }
      - { ref: a2a.tenant, requirement_level: *sent }
      - ref: gen_ai.agent.name
        requirement_level: &card { conditionally_required: If it is on the agent's card. }
        inherit: false
      - { ref: gen_ai.agent.description, requirement_level: *card }
      - { ref: gen_ai.agent.version, requirement_level: *card }
      - ref: a2a.protocol.version
      - ref: a2a.message.reference_task_ids
      - ref: server.address
      - ref: server.port

spans:
  - type: a2a.client
    kind: client
    role: remote
    stability: development
    brief: Calling another agent over A2A.
    name: &name
      templates:
        - pattern: "{a2a.method.name}"
    match: { present: [a2a.method.name], kind: [client] }
    builders: [{ name: a2aClient }]
    events: [{ ref: exception }]
    attributes:
      - ref_group: a2a.call

  - type: a2a.server
    kind: server
    role: remote
    stability: development
    brief: Serving an A2A call. The agent's own work is an `invoke_agent` span below it.
    name: *name
    match: { present: [a2a.method.name], kind: [server] }
    builders: [{ name: a2aServer }]
    events: [{ ref: exception }]
    attributes:
      - ref_group: a2a.call
      - ref_group: client

# The transport's instrumentation starts these spans, and its own conventions say what else they hold.
span_refinements:
  - id: a2a.grpc.server
    ref: a2a.server
    brief: A gRPC server's span, to which the A2A attributes were added. It keeps gRPC's name.
    name:
      templates:
        - pattern: "{rpc.method}"
        - pattern: "{rpc.system.name}"
    match: { attributes: { rpc.system.name: grpc } }
    builders: []
    attributes:
      - { ref: rpc.system.name, requirement_level: required, sampling_relevant: true }
      - { ref: rpc.method, requirement_level: { conditionally_required: If there is one. }, sampling_relevant: true }

  - id: a2a.http.server
    ref: a2a.server
    brief: An HTTP server's span, to which the A2A attributes were added. It takes the A2A method as its name.
    match: { present: [http.request.method], absent: [rpc.system.name] }
    builders: []
    attributes:
      - { ref: http.request.method, requirement_level: required, sampling_relevant: true }
