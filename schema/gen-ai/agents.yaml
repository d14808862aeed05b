# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
spans:
  - type: gen_ai.invoke_agent.internal
    kind: internal
    role: turn
    stability: development
    brief: One run of an agent in this process, or of a framework's entry point, such as `invoke_team`.
    note: Its token counts repeat those of the model calls below it, so never add the two.
    name:
      templates:
        - pattern: "{gen_ai.operation.name} {gen_ai.agent.name}"
        - pattern: "{gen_ai.operation.name}"
    match:
      attributes: { gen_ai.operation.name: [invoke_agent, invoke_workflow, invoke_runner, invoke_*] }
      kind: [internal, server, producer, consumer]
    builders:
      - { name: invokeAgent, fixed: { gen_ai.operation.name: invoke_agent } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.sampling
      - ref_group: gen_ai.content
      - ref: gen_ai.agent.name
        requirement_level: { conditionally_required: If there is one. }
        sampling_relevant: true
        inherit: false
      - { ref: gen_ai.agent.description, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.conversation.id, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.data_source.id, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.request.model, sampling_relevant: true }
      - ref: gen_ai.response.finish_reasons
      - ref: gen_ai.usage.input_tokens
      - ref: gen_ai.usage.output_tokens
      - { ref: gen_ai.provider.name, requirement_level: opt_in }
      - { ref: gen_ai.agent.id, requirement_level: opt_in }
      - { ref: gen_ai.agent.version, requirement_level: opt_in }

  - type: gen_ai.client.invoke_agent
    kind: client
    role: turn
    stability: development
    brief: One call to an agent that runs elsewhere.
    name:
      templates:
        - pattern: "invoke_agent {gen_ai.agent.name}"
        - pattern: "invoke_agent"
    match:
      attributes: { gen_ai.operation.name: invoke_agent }
      kind: [client]
    builders:
      - { name: invokeRemoteAgent, fixed: { gen_ai.operation.name: invoke_agent } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.hosted_agent
      - ref_group: gen_ai.sampling
      - ref_group: gen_ai.usage
      - ref_group: gen_ai.content
      - ref_group: server
      - { ref: gen_ai.provider.name, requirement_level: required, sampling_relevant: true }
      - { ref: gen_ai.conversation.id, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.data_source.id, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.request.stream, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.request.model, sampling_relevant: true }
      - ref: gen_ai.request.previous_response.id
      - ref: gen_ai.response.finish_reasons

  - type: gen_ai.create_agent.client
    kind: client
    stability: development
    brief: Setting up an agent at a service that hosts it.
    name:
      templates:
        - pattern: "create_agent {gen_ai.agent.name}"
        - pattern: "create_agent"
    match:
      attributes: { gen_ai.operation.name: create_agent }
    builders:
      - { name: createAgent, fixed: { gen_ai.operation.name: create_agent } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.model
      - ref_group: gen_ai.hosted_agent
      - ref_group: server
      - ref: gen_ai.conversation.id
      - { ref: gen_ai.system_instructions, requirement_level: opt_in }

  - type: gen_ai.plan.internal
    kind: internal
    stability: development
    brief: An agent working out its steps.
    note: The model call that plans is its child. The tool calls that follow are usually its siblings.
    name:
      templates:
        - pattern: "plan {gen_ai.agent.name}"
        - pattern: "plan"
    match:
      attributes: { gen_ai.operation.name: plan }
    builders:
      - { name: plan, fixed: { gen_ai.operation.name: plan } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - ref: gen_ai.agent.name
        requirement_level: { conditionally_required: If there is one. }
        sampling_relevant: true
      - ref: gen_ai.conversation.id

  - type: gen_ai.execute_tool
    kind: internal
    role: tool
    stability: development
    brief: One run of a tool.
    note: MCP's client and server spans name this operation too. Their kinds tell them apart.
    name:
      templates:
        - pattern: "execute_tool {gen_ai.tool.name}"
        - pattern: "execute_tool"
    match:
      attributes: { gen_ai.operation.name: execute_tool }
      kind: [internal, producer, consumer]
    builders:
      - { name: executeTool, fixed: { gen_ai.operation.name: execute_tool } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - { ref: gen_ai.tool.name, requirement_level: required, sampling_relevant: true }
      - ref: gen_ai.agent.name
        requirement_level: { conditionally_required: If there is one. }
        sampling_relevant: true
      - { ref: gen_ai.conversation.id, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.tool.call.id, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.tool.description
      - { ref: gen_ai.tool.type, sampling_relevant: true }
      - { ref: gen_ai.tool.call.arguments, requirement_level: opt_in }
      - { ref: gen_ai.tool.call.result, requirement_level: opt_in }

span_refinements:
  - id: gen_ai.invoke_workflow.internal
    ref: gen_ai.invoke_agent.internal
    role: workflow
    stability: development
    brief: One run of steps whose order the application decides.
    match:
      attributes: { gen_ai.operation.name: invoke_workflow }
    builders:
      - { name: invokeWorkflow, fixed: { gen_ai.operation.name: invoke_workflow } }

  - id: gen_ai.invoke_runner.internal
    ref: gen_ai.invoke_agent.internal
    role: workflow
    stability: development
    brief: One run of a framework's entry point, which drives one or more agents.
    match:
      attributes: { gen_ai.operation.name: invoke_runner }
    builders:
      - { name: invokeRunner, fixed: { gen_ai.operation.name: invoke_runner } }

  - id: gen_ai.execute_tool.transfer
    ref: gen_ai.execute_tool
    stability: development
    brief: A tool call that hands work to another agent. Other hand-offs do not use it.
    match:
      present: [gen_ai.transfer.mode]
      absent: [gen_ai.skill.name, gen_ai.skill.resource.name, process.executable.name]
    builders:
      - { name: transfer, fixed: { gen_ai.operation.name: execute_tool } }
    attributes:
      - { ref: gen_ai.transfer.mode, requirement_level: &known { conditionally_required: If it is known. } }
      - { ref: gen_ai.transfer.target.name, requirement_level: *known, sampling_relevant: true }

  - id: gen_ai.execute_tool.load_skill
    ref: gen_ai.execute_tool
    stability: development
    brief: A tool call that loads a skill's instructions.
    name:
      templates:
        - pattern: "execute_tool {gen_ai.tool.name} {gen_ai.skill.name}"
        - pattern: "execute_tool {gen_ai.tool.name}"
    match:
      present: [gen_ai.skill.name]
      absent: [gen_ai.skill.resource.name, process.executable.name, process.executable.path, process.exit.code]
    builders:
      - { name: loadSkill, fixed: { gen_ai.operation.name: execute_tool } }
    attributes:
      - { ref: gen_ai.skill.name, requirement_level: *known, sampling_relevant: true }
      - ref: gen_ai.skill.description
      - ref: gen_ai.skill.source.uri

  - id: gen_ai.execute_tool.read_skill_resource
    ref: gen_ai.execute_tool
    stability: development
    brief: A tool call that reads one part of a skill.
    note: A skill's script whose span does not name its program is judged as this type, whose names are the same.
    name:
      templates:
        - pattern: "execute_tool {gen_ai.tool.name} {gen_ai.skill.name} {gen_ai.skill.resource.name}"
        - pattern: "execute_tool {gen_ai.tool.name} {gen_ai.skill.resource.name}"
        - pattern: "execute_tool {gen_ai.tool.name}"
    match: { present: [gen_ai.skill.resource.name], absent: [process.executable.name] }
    builders:
      - { name: readSkillResource, fixed: { gen_ai.operation.name: execute_tool } }
    attributes:
      - { ref: gen_ai.skill.name, requirement_level: *known, sampling_relevant: true }
      - { ref: gen_ai.skill.resource.name, requirement_level: *known, sampling_relevant: true }
      - ref: gen_ai.skill.description
      - ref: gen_ai.skill.source.uri

  - id: gen_ai.execute_tool.command
    ref: gen_ai.execute_tool
    stability: development
    brief: A tool call that runs commands, or a skill's script.
    name:
      templates:
        - pattern: "execute_tool {gen_ai.tool.name} {gen_ai.skill.name} {gen_ai.skill.resource.name}"
        - pattern: "execute_tool {gen_ai.tool.name} {gen_ai.skill.resource.name}"
        - pattern: "execute_tool {gen_ai.tool.name} {process.executable.name}"
        - pattern: "execute_tool {gen_ai.tool.name}"
    match: { present: [process.executable.name] }
    builders:
      - { name: executeCommand, fixed: { gen_ai.operation.name: execute_tool } }
    attributes:
      - { ref: process.executable.name, requirement_level: { conditionally_required: If it runs one program. } }
      - { ref: process.exit.code, requirement_level: { conditionally_required: If the tool reports it. } }
      - ref: process.executable.path
      - ref: gen_ai.skill.name
        requirement_level: &of_skill { conditionally_required: If the program is part of a skill. }
        sampling_relevant: true
      - { ref: gen_ai.skill.resource.name, requirement_level: *of_skill, sampling_relevant: true }
      - ref: gen_ai.skill.description
      - ref: gen_ai.skill.source.uri

entities:
  - type: gen_ai.main_agent
    stability: development
    brief: The agent that a process exists to run.
    note: Leave it out where the agent has no id that outlasts the process.
    identity:
      - ref: gen_ai.main_agent.id
    description:
      - ref: gen_ai.main_agent.name
      - ref: gen_ai.main_agent.description
