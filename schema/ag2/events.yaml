# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
events:
  - name: opened
    stability: development
    brief: Everyone invited has joined the channel.

  - name: closed
    stability: development
    brief: The channel was closed.
    attributes:
      - { ref: reason, requirement_level: opt_in }

  - name: expired
    stability: development
    brief: The channel's time ran out.
    attributes:
      - { ref: reason, requirement_level: opt_in }

  - name: expectation
    name_template: "expectation.{ag2.expectation.name}"
    stability: development
    brief: A rule of the channel was broken.
    attributes:
      - { ref: ag2.expectation.name, requirement_level: required }
      - ref: ag2.expectation.on_violation
      - ref: ag2.expectation.violators

  - name: envelope_rejected
    stability: development
    brief: The hub refused an envelope.
    attributes:
      - ref_group: ag2.error
      - { ref: ag2.network.sender_id, requirement_level: required }
      - ref: ag2.network.event_type

  - name: dispatch_failed
    stability: development
    brief: An envelope could not be delivered to one recipient.
    attributes:
      - ref_group: ag2.error
      - { ref: ag2.network.recipient_id, requirement_level: required }

  - name: turn_failed
    stability: development
    brief: An agent threw while handling an envelope.
    attributes:
      - ref_group: ag2.error
      - { ref: ag2.agent.id, requirement_level: required }
      - ref: ag2.network.envelope_id

  - name: inbox_pressure
    stability: development
    brief: An agent's inbox passed its high-water mark.
    attributes:
      - { ref: ag2.inbox.pending, requirement_level: required }
      - { ref: ag2.inbox.cap, requirement_level: required }

  - name: unregistered
    stability: development
    brief: The agent left the hub.
    attributes:
      - ref: name

  - name: checkpoint.write
    stability: development
    brief: A task's state was saved.
    attributes:
      - { ref: ag2.checkpoint.task_id, requirement_level: required }
      - ref: ag2.checkpoint.bytes

  - name: checkpoint.read
    stability: development
    brief: A task's saved state was looked for.
    attributes:
      - { ref: ag2.checkpoint.task_id, requirement_level: required }
      - ref: ag2.checkpoint.hit
