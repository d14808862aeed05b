# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
attributes:
  - key: mcp.method.name
    type:
      members:
        - { id: initialize, value: initialize, stability: development, brief: Opens a session. }
        - { id: ping, value: ping, stability: development, brief: Checks that the other side is there. }
        - id: completion_complete
          value: completion/complete
          stability: development
          brief: Asks for completions of an argument.
        - { id: elicitation_create, value: elicitation/create, stability: development, brief: Asks the user for input. }
        - id: logging_set_level
          value: logging/setLevel
          stability: development
          brief: Sets the level of the server's log messages.
        - { id: prompts_get, value: prompts/get, stability: development, brief: Fetches a prompt. }
        - { id: prompts_list, value: prompts/list, stability: development, brief: Lists prompts. }
        - { id: resources_list, value: resources/list, stability: development, brief: Lists resources. }
        - { id: resources_read, value: resources/read, stability: development, brief: Reads a resource. }
        - id: resources_subscribe
          value: resources/subscribe
          stability: development
          brief: Starts watching a resource.
        - id: resources_unsubscribe
          value: resources/unsubscribe
          stability: development
          brief: Stops watching a resource.
        - id: resources_templates_list
          value: resources/templates/list
          stability: development
          brief: Lists resource templates.
        - { id: roots_list, value: roots/list, stability: development, brief: Lists the client's roots. }
        - id: sampling_create_message
          value: sampling/createMessage
          stability: development
          brief: Asks the client's model for a message.
        - { id: tools_call, value: tools/call, stability: development, brief: Runs a tool. }
        - { id: tools_list, value: tools/list, stability: development, brief: Lists tools. }
        - id: notifications_cancelled
          value: notifications/cancelled
          stability: development
          brief: Calls off a request.
        - id: notifications_initialized
          value: notifications/initialized
          stability: development
          brief: The client is ready.
        - { id: notifications_message, value: notifications/message, stability: development, brief: A log message. }
        - id: notifications_progress
          value: notifications/progress
          stability: development
          brief: A request has made progress.
        - id: notifications_prompts_list_changed
          value: notifications/prompts/list_changed
          stability: development
          brief: The prompts have changed.
        - id: notifications_resources_list_changed
          value: notifications/resources/list_changed
          stability: development
          brief: The resources have changed.
        - id: notifications_resources_updated
          value: notifications/resources/updated
          stability: development
          brief: A watched resource has changed.
        - id: notifications_roots_list_changed
          value: notifications/roots/list_changed
          stability: development
          brief: The roots have changed.
        - id: notifications_tools_list_changed
          value: notifications/tools/list_changed
          stability: development
          brief: The tools have changed.
    stability: development
    brief: The method of the request or notification.
  - key: mcp.session.id
    type: string
    stability: development
    brief: The session that the message belongs to.
  - key: mcp.protocol.version
    type: string
    stability: development
    brief: The revision of MCP in use.
    examples: ["2025-06-18"]
  - key: mcp.resource.uri
    type: string
    stability: development
    brief: The resource that the message is about.
    note: It is the request's argument and can name a person or a document, so it counts as content.
    content: true

attribute_groups:
  - id: mcp.connection
    visibility: internal
    attributes:
      - ref_group: failure
      - ref: mcp.protocol.version
      - ref: jsonrpc.protocol.version
      - ref: network.protocol.name
  - id: mcp.operation
    visibility: internal
    attributes:
      - ref_group: mcp.connection
      - { ref: mcp.method.name, requirement_level: required, sampling_relevant: true }
      - { ref: gen_ai.operation.name, brief: "`execute_tool` on a tool call, and unset otherwise." }
      - { ref: gen_ai.tool.name, requirement_level: { conditionally_required: If it is about one tool. } }
      - { ref: gen_ai.prompt.name, requirement_level: { conditionally_required: If it is about one prompt. } }
      - { ref: rpc.status_code, requirement_level: { conditionally_required: If the response is an error. } }
      - ref: network.transport
      - ref: network.protocol.version
  - id: mcp.message
    visibility: internal
    attributes:
      - ref_group: mcp.operation
      - { ref: jsonrpc.request.id, requirement_level: { conditionally_required: Unless it is a notification. } }
      - { ref: mcp.resource.uri, requirement_level: { conditionally_required: If it is about one resource. } }
      - ref: mcp.session.id
      - { ref: gen_ai.tool.call.arguments, requirement_level: opt_in }
      - { ref: gen_ai.tool.call.result, requirement_level: opt_in }
      - { ref: gen_ai.prompt.variables, requirement_level: opt_in }

spans:
  - type: mcp.client
    kind: client
    role: remote
    role_when: [{ role: tool, when: { present: [gen_ai.tool.name] } }]
    stability: development
    brief: Sending an MCP request or notification, from either side of the session.
    note: Where an `execute_tool` span already covers a tool call, add the MCP attributes to that span instead.
    name: &name
      templates:
        - pattern: "{mcp.method.name} {gen_ai.tool.name}"
        - pattern: "{mcp.method.name} {gen_ai.prompt.name}"
        - pattern: "{mcp.method.name}"
    match: { present: [mcp.method.name], kind: [client] }
    builders: [{ name: mcpClient }]
    events: [{ ref: exception }]
    attributes:
      - ref_group: mcp.message
      - ref: gen_ai.tool.name
        requirement_level: { conditionally_required: If it is about one tool. }
        when: { attributes: { mcp.method.name: tools/call } }
      - ref: server.address
      - ref: server.port

  - type: mcp.server
    kind: server
    role: remote
    stability: development
    brief: Handling an MCP request or notification.
    note: Its parent is the context in `params._meta`. A caller's mistake, such as an unknown method, is not its failure.
    name: *name
    match: { present: [mcp.method.name], kind: [server] }
    builders: [{ name: mcpServer }]
    links:
      - { name: transport, brief: The span that was active when the message arrived., requirement_level: recommended }
    events: [{ ref: exception }]
    attributes:
      - ref_group: mcp.message
      - ref_group: client

metrics:
  - name: mcp.client.operation.duration
    instrument: histogram
    unit: s
    buckets: &buckets [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300]
    stability: development
    brief: How long a request or notification took, as its sender saw it.
    attributes:
      - ref_group: mcp.operation
      - { ref: mcp.resource.uri, requirement_level: opt_in }
      - ref: server.address
      - ref: server.port

  - name: mcp.server.operation.duration
    instrument: histogram
    unit: s
    buckets: *buckets
    stability: development
    brief: How long a request or notification took to handle.
    attributes:
      - ref_group: mcp.operation
      - { ref: mcp.resource.uri, requirement_level: opt_in }

  - name: mcp.client.session.duration
    instrument: histogram
    unit: s
    buckets: *buckets
    stability: development
    brief: How long a session lasted, as the client saw it.
    attributes:
      - ref_group: mcp.connection
      - ref: server.address
      - ref: server.port

  - name: mcp.server.session.duration
    instrument: histogram
    unit: s
    buckets: *buckets
    stability: development
    brief: How long a session lasted, as the server saw it.
    attributes:
      - ref_group: mcp.connection
