# yaml-language-server: $schema=../registry.schema.json
# What the GenAI conventions borrow from OpenTelemetry's core.
file_format: definition/2
attributes:
  - key: error.type
    type:
      members:
        - { id: other, value: _OTHER, stability: stable, brief: Nothing more exact is known. }
    stability: stable
    brief: The class of failure, such as an error's name or a status code. Never its message.
    examples: [TimeoutError, "429"]
  - key: exception.type
    type: string
    stability: stable
    brief: The class of what was thrown.
  - key: exception.message
    type: string
    stability: stable
    brief: The text of what was thrown.
    note: Providers and tools quote their input in errors, so it counts as content.
    content: true
  - key: exception.stacktrace
    type: string
    stability: stable
    brief: The stack at the throw.
    note: With content capture off it holds the frames without the message.
  - key: exception.escaped
    type: any
    stability: stable
    brief: Whether the exception left the span.
    note: Meant as a boolean, but Python's SDK writes the text `True` or `False`.
  - key: server.address
    type: string
    stability: stable
    brief: The server's host name, IP address or socket path.
  - key: server.port
    type: int
    stability: stable
    brief: The server's port.
    minimum: 0
  - key: client.address
    type: string
    stability: stable
    brief: The client's host name, IP address or socket path.
  - key: client.port
    type: int
    stability: stable
    brief: The client's port.
    minimum: 0
  - key: process.executable.name
    type: string
    stability: release_candidate
    brief: The name of the program's file, without its folder.
  - key: process.executable.path
    type: string
    stability: release_candidate
    brief: Where the program's file is.
  - key: process.exit.code
    type: int
    stability: release_candidate
    brief: The status that the program exited with.
  - key: network.transport
    type:
      members:
        - { id: tcp, value: tcp, stability: stable, brief: TCP. }
        - { id: udp, value: udp, stability: stable, brief: UDP. }
        - { id: quic, value: quic, stability: stable, brief: QUIC. }
        - { id: pipe, value: pipe, stability: stable, brief: A pipe such as standard input and output. }
        - { id: unix, value: unix, stability: stable, brief: A Unix domain socket. }
    stability: stable
    brief: What carries the bytes.
  - key: network.protocol.name
    type: string
    stability: stable
    brief: The application protocol, in lower case.
    examples: [http]
  - key: network.protocol.version
    type: string
    stability: stable
    brief: The version of the application protocol.
    examples: ["1.1"]
  - key: jsonrpc.request.id
    type: string
    stability: development
    brief: The request's id, as text even where it is a number.
  - key: jsonrpc.protocol.version
    type: string
    stability: development
    brief: The version of JSON-RPC, where it is not 2.0.
  - key: rpc.system.name
    type: string
    stability: stable
    brief: The system that carries the call.
    examples: [grpc]
  - key: rpc.method
    type: string
    stability: stable
    brief: The method that was called, with its service.
    examples: [lf.a2a.v1.A2AService/SendMessage]
  - key: http.request.method
    type: string
    stability: stable
    brief: The request's method.
    examples: [POST]
  - key: rpc.status_code
    type: string
    stability: stable
    brief: The code that the server answered with, as text.
    examples: ["-32602"]
  - key: service.instance.id
    type: string
    stability: stable
    brief: Tells this process from others of the same service.

events:
  - name: exception
    stability: stable
    brief: Something was thrown while the span was open.
    attributes:
      - ref_group: exception
      - { ref: exception.escaped, requirement_level: opt_in }

attribute_groups:
  - id: exception
    visibility: internal
    attributes:
      - { ref: exception.type, requirement_level: { conditionally_required: If there is no message. } }
      - { ref: exception.message, requirement_level: { conditionally_required: If there is no type. } }
      - ref: exception.stacktrace
  - id: failure
    visibility: internal
    attributes:
      - ref: error.type
        requirement_level: { conditionally_required: If the operation failed. }
        when: { status: error }
  - id: server
    visibility: internal
    attributes:
      - { ref: server.address, sampling_relevant: true }
      - ref: server.port
        requirement_level: { conditionally_required: If the address is set. }
        when: { present: [server.address] }
        sampling_relevant: true
  - id: client
    visibility: internal
    attributes:
      - ref: client.address
      - ref: client.port
