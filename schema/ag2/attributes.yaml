# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
attributes:
  - key: ag2.span.type
    type:
      members:
        - { id: agent, value: agent, stability: development, brief: An agent's turn. }
        - { id: llm, value: llm, stability: development, brief: A model call. }
        - { id: tool, value: tool, stability: development, brief: A tool call. }
        - { id: human_input, value: human_input, stability: development, brief: A wait for a person. }
        - { id: usage, value: usage, stability: development, brief: Tokens spent. }
        - { id: envelope, value: envelope, stability: development, brief: A message passing through the hub. }
        - { id: channel, value: channel, stability: development, brief: A conversation on the hub. }
        - { id: task, value: task, stability: development, brief: A piece of work that an agent took on. }
        - { id: agent_lifetime, value: agent_lifetime, stability: development, brief: An agent's time on the hub. }
        - { id: agent_event, value: agent_event, stability: development, brief: A change to a registered agent. }
    stability: development
    brief: Which of AG2's ten spans this is.
  - key: ag2.span.cut_short
    type: boolean
    stability: development
    brief: A shutdown ended the span while its subject was still open. Either true or unset.
  - key: ag2.span.resumed
    type: boolean
    stability: development
    brief: The channel or agent is older than its span, as after a restart. Either true or unset.
  - key: ag2.span.dropped_events
    type: int
    stability: development
    brief: How many repeats of frequent events were left off the span.
    minimum: 0
  - key: ag2.link.kind
    type:
      members:
        - { id: in_channel, value: in_channel, stability: development, brief: The channel that it belongs to. }
        - id: triggered_by
          value: triggered_by
          stability: development
          brief: The span that was active when it began.
        - { id: written_by, value: written_by, stability: development, brief: The turn that wrote this reply. }
    stability: development
    brief: What a link's target is to the span that holds it.
  - key: ag2.org.id
    type: string
    stability: development
    brief: The organisation that the agents work for.
  - key: ag2.hub.id
    type: string
    stability: development
    brief: The hub that produced the telemetry.
    examples: [hub-001]

  # Turns
  - key: ag2.tool.call.result.truncated
    type: boolean
    stability: development
    brief: The recorded result was cut to fit a limit. Either true or unset.
  - key: ag2.human_input.prompt
    type: string
    stability: development
    brief: What the person was asked.
    content: true
  - key: ag2.human_input.response
    type: string
    stability: development
    brief: What the person answered.
    content: true
  - key: ag2.usage.kind
    type:
      members:
        - { id: model_call, value: model_call, stability: development, brief: One model call. }
        - { id: subtask, value: subtask, stability: development, brief: A worker and all its own workers. }
        - { id: compaction, value: compaction, stability: development, brief: Shortening the history. }
        - { id: aggregation, value: aggregation, stability: development, brief: Summarising the history into memory. }
    stability: development
    brief: What the tokens were spent on.
  - key: ag2.usage.label
    type: string
    stability: development
    brief: The worker that a subtask was given to.
  - key: ag2.usage.total_tokens
    type: int
    stability: development
    brief: The total that the provider reported.
    minimum: 0

  # The network
  - key: ag2.network.channel_id
    type: string
    stability: development
    brief: The channel's id.
  - key: ag2.network.manifest_type
    type:
      members:
        - { id: consulting, value: consulting, stability: development, brief: One question and its answer. }
        - { id: conversation, value: conversation, stability: development, brief: Two agents talking freely. }
        - { id: discussion, value: discussion, stability: development, brief: Several agents speaking in turn. }
        - { id: workflow, value: workflow, stability: development, brief: Agents taking steps in a set order. }
    stability: development
    brief: The protocol that the channel follows.
  - key: ag2.network.creator_id
    type: string
    stability: development
    brief: The agent that opened the channel.
  - key: ag2.network.envelope_id
    type: string
    stability: development
    brief: The envelope's id.
  - key: ag2.network.event_type
    type: string
    stability: development
    brief: What the envelope carries.
    examples: [ag2.msg.text, ag2.packet]
  - key: ag2.network.sender_id
    type: string
    stability: development
    brief: The agent that sent the envelope.
  - key: ag2.network.recipient_id
    type: string
    stability: development
    brief: The agent that the envelope was meant for.
  - key: ag2.network.causation_id
    type: string
    stability: development
    brief: The envelope that this one answers.
  - key: ag2.network.audience
    type: string[]
    stability: development
    brief: The agents that it is addressed to. Unset on a broadcast.
  - key: ag2.network.dispatch_failures
    type: int
    stability: development
    brief: How many deliveries failed.
    minimum: 0
  - key: ag2.network.task_id
    type: string
    stability: development
    brief: The task's id.
  - key: ag2.network.capability
    type: string
    stability: development
    brief: The capability that the task exercises, or `task`.
  - key: ag2.network.owner_id
    type: string
    stability: development
    brief: The agent that took on the task.
  - key: ag2.network.outcome
    type:
      members:
        - { id: completed, value: completed, stability: development, brief: It was done. }
        - { id: failed, value: failed, stability: development, brief: It ended in an error. }
        - { id: expired, value: expired, stability: development, brief: Its time ran out. }
        - { id: cancelled, value: cancelled, stability: development, brief: It was called off. }
        - id: mirror_failed
          value: mirror_failed
          stability: development
          brief: The hub could not be told of its progress.
    stability: development
    brief: How the task ended.

  # Registered agents
  - key: ag2.agent.id
    type: string
    stability: development
    brief: The id that the hub gave the agent.
  - key: ag2.agent.resume_source
    type:
      members:
        - { id: tenant, value: tenant, stability: development, brief: Its owner. }
        - { id: observed, value: observed, stability: development, brief: The hub itself once a task has ended. }
    stability: development
    brief: Who changed the agent's resume.
  - key: ag2.agent.capability
    type: string
    stability: development
    brief: The capability that the hub saw exercised.
  - key: ag2.agent.outcome
    type: string
    stability: development
    brief: How the observed task ended.
  - key: ag2.agent.skill_removed
    type: boolean
    stability: development
    brief: The skill was taken away, not set.

  # Events
  - key: ag2.error.type
    type: string
    stability: development
    brief: The class of the error.
  - key: ag2.error.message
    type: string
    stability: development
    brief: The text of the error.
    content: true
  - key: ag2.expectation.name
    type: string
    stability: development
    brief: The rule of the channel that was broken.
    examples: [reply_within, max_silence]
  - key: ag2.expectation.on_violation
    type:
      members:
        - { id: audit, value: audit, stability: development, brief: Writes it to the audit log. }
        - { id: notify_channel, value: notify_channel, stability: development, brief: Tells the channel. }
        - { id: auto_close, value: auto_close, stability: development, brief: Closes the channel. }
    stability: development
    brief: What the hub does about it.
  - key: ag2.expectation.violators
    type: string[]
    stability: development
    brief: The agents at fault. It may be empty.
  - key: ag2.inbox.pending
    type: int
    stability: development
    brief: How many envelopes are waiting.
    minimum: 0
  - key: ag2.inbox.cap
    type: int
    stability: development
    brief: How many envelopes the inbox holds.
    minimum: 0
  - key: ag2.checkpoint.task_id
    type: string
    stability: development
    brief: The task that the checkpoint belongs to.
  - key: ag2.checkpoint.bytes
    type: int
    stability: development
    brief: The size of the saved state.
    minimum: 0
  - key: ag2.checkpoint.hit
    type: boolean
    stability: development
    brief: There was a checkpoint to read.
  - key: reason
    type: string
    stability: development
    brief: Why the channel ended, in free text.
    content: true
  - key: name
    type: string
    stability: development
    brief: The name of the agent that left.

attribute_groups:
  - id: ag2.span
    visibility: internal
    attributes:
      - { ref: ag2.span.type, requirement_level: required, sampling_relevant: true }
      - { ref: ag2.org.id, requirement_level: opt_in }
  - id: ag2.long_lived
    visibility: internal
    attributes:
      - ref_group: ag2.span
      - { ref: ag2.span.cut_short, requirement_level: opt_in }
      - { ref: ag2.span.resumed, requirement_level: opt_in }
      - { ref: ag2.span.dropped_events, requirement_level: opt_in }
  - id: ag2.error
    visibility: internal
    attributes:
      - ref: ag2.error.type
      - { ref: ag2.error.message, requirement_level: opt_in }

entities:
  - type: ag2.hub
    stability: development
    brief: One hub. Its id joins the many traces that it starts.
    identity:
      - ref: ag2.hub.id
    description:
      - ref: service.instance.id
      - ref: ag2.org.id
