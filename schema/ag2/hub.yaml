# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
spans:
  - type: ag2.network.envelope
    kind: producer
    role: envelope
    stability: development
    brief: One message, from before the hub logs it until it is queued for its recipients. It starts a trace.
    name:
      templates:
        - pattern: "network.envelope {ag2.network.event_type}"
        - pattern: "network.envelope"
    match:
      attributes: { ag2.span.type: envelope }
    builders:
      - { name: networkEnvelope, fixed: { ag2.span.type: envelope } }
    parents: [root]
    links:
      - &in_channel
        name: in_channel
        brief: Its channel, while this process holds that span open.
        ref: ag2.network.channel
        requirement_level: recommended
        attributes: { ag2.link.kind: in_channel }
        agrees_on: [ag2.network.channel_id]
      - &triggered_by
        name: triggered_by
        brief: The span that was active when it began.
        requirement_level: opt_in
        attributes: { ag2.link.kind: triggered_by }
      - name: written_by
        brief: The turn that wrote this reply.
        ref: gen_ai.invoke_agent.internal
        requirement_level: recommended
        attributes: { ag2.link.kind: written_by }
    events:
      - ref: exception
      - ref: envelope_rejected
    attributes:
      - ref_group: ag2.span
      - { ref: ag2.network.channel_id, requirement_level: required }
      - { ref: ag2.network.sender_id, requirement_level: required }
      - { ref: ag2.network.event_type, requirement_level: required, sampling_relevant: true }
      - { ref: ag2.network.envelope_id, requirement_level: { conditionally_required: Once the hub has assigned it. } }
      - { ref: ag2.network.causation_id, requirement_level: { conditionally_required: If it is a reply. } }
      - { ref: ag2.network.audience, requirement_level: { conditionally_required: Unless it is a broadcast. } }
      - { ref: ag2.network.dispatch_failures, requirement_level: { conditionally_required: If any delivery failed. } }
      - { ref: ag2.span.cut_short, requirement_level: opt_in }
      - ref: error.type

  - type: ag2.network.channel
    kind: internal
    role: channel
    stability: development
    brief: A channel, from its creation until it closes or expires. Only expiry is a failure.
    name:
      templates:
        - pattern: "network.channel {ag2.network.manifest_type}"
        - pattern: "network.channel"
    match:
      attributes: { ag2.span.type: channel }
    builders:
      - { name: networkChannel, fixed: { ag2.span.type: channel } }
    links: [*triggered_by]
    events:
      - ref: opened
      - ref: closed
      - ref: expired
      - ref: expectation
      - ref: envelope_rejected
      - ref: dispatch_failed
      - ref: turn_failed
      - ref: exception
    attributes:
      - ref_group: ag2.long_lived
      - { ref: ag2.network.channel_id, requirement_level: required }
      - ref: ag2.network.manifest_type
        requirement_level: { conditionally_required: Unless the channel was resumed without its details. }
        when: { absent: [ag2.span.resumed] }
        sampling_relevant: true
      - ref: ag2.network.creator_id
      - ref: error.type

  - type: ag2.network.task
    kind: internal
    role: task
    stability: development
    brief: A task. The span is made when it ends, and dated back to its start.
    name:
      templates:
        - pattern: "network.task {ag2.network.capability}"
    match:
      attributes: { ag2.span.type: task }
    builders:
      - { name: networkTask, fixed: { ag2.span.type: task } }
    links: [*in_channel, *triggered_by]
    events:
      - ref: exception
    attributes:
      - ref_group: ag2.span
      - { ref: ag2.network.task_id, requirement_level: required }
      - { ref: ag2.network.capability, requirement_level: required }
      - { ref: ag2.network.outcome, requirement_level: required }
      - ref: ag2.network.owner_id
      - { ref: ag2.network.channel_id, requirement_level: { conditionally_required: If there is one. } }
      - ref: error.type

  - type: ag2.agent.lifetime
    kind: internal
    role: lifetime
    stability: development
    brief: An agent's time on the hub, from registering to unregistering. It joins the agent's id to its name.
    name:
      templates:
        - pattern: "agent.lifetime {gen_ai.agent.name}"
        - pattern: "agent.lifetime {ag2.agent.id}"
    match:
      attributes: { ag2.span.type: agent_lifetime }
    builders:
      - { name: agentLifetime, fixed: { ag2.span.type: agent_lifetime } }
    links: [*triggered_by]
    events:
      - ref: inbox_pressure
      - ref: unregistered
    attributes:
      - ref_group: ag2.long_lived
      - { ref: ag2.agent.id, requirement_level: required }
      - { ref: gen_ai.agent.name, inherit: false }

  - type: ag2.agent.event
    kind: internal
    role: hub_event
    stability: development
    brief: An instant at which a registered agent was changed.
    name:
      templates:
        - pattern: "agent.resume_set {ag2.agent.id}"
        - pattern: "agent.skill_set {ag2.agent.id}"
        - pattern: "agent.rule_set {ag2.agent.id}"
    match:
      attributes: { ag2.span.type: agent_event }
    builders: []
    parents: [ag2.agent.lifetime]
    attributes:
      - ref_group: ag2.span
      - { ref: ag2.agent.id, requirement_level: required }

span_refinements:
  - id: ag2.agent.resume_set
    ref: ag2.agent.event
    stability: development
    brief: The agent's resume changed.
    name:
      templates:
        - pattern: "agent.resume_set {ag2.agent.id}"
    match: { present: [ag2.agent.resume_source] }
    builders:
      - { name: agentResumeSet, fixed: { ag2.span.type: agent_event } }
    attributes:
      - { ref: ag2.agent.resume_source, requirement_level: required }
      - { ref: ag2.agent.capability, requirement_level: { conditionally_required: If there is one. } }
      - { ref: ag2.agent.outcome, requirement_level: { conditionally_required: If there is one. } }

  - id: ag2.agent.skill_set
    ref: ag2.agent.event
    stability: development
    brief: The agent's skill was set or removed.
    name:
      templates:
        - pattern: "agent.skill_set {ag2.agent.id}"
    match: { present: [ag2.agent.skill_removed], absent: [ag2.agent.resume_source] }
    builders:
      - { name: agentSkillSet, fixed: { ag2.span.type: agent_event } }
    attributes:
      - { ref: ag2.agent.skill_removed, requirement_level: required }

  - id: ag2.agent.rule_set
    ref: ag2.agent.event
    stability: development
    brief: The agent's rule changed.
    name:
      templates:
        - pattern: "agent.rule_set {ag2.agent.id}"
    match: { absent: [ag2.agent.resume_source, ag2.agent.skill_removed] }
    builders:
      - { name: agentRuleSet, fixed: { ag2.span.type: agent_event } }
