# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
attributes:
  - key: gen_ai.operation.name
    type:
      members:
        - { id: chat, value: chat, stability: development, brief: Continue a conversation. }
        - id: generate_content
          value: generate_content
          stability: development
          brief: Generate from input of any modality.
        - { id: text_completion, value: text_completion, stability: development, brief: Continue a plain text. }
        - { id: embeddings, value: embeddings, stability: development, brief: Turn input into vectors. }
        - { id: retrieval, value: retrieval, stability: development, brief: Look up documents to ground an answer. }
        - id: fetch_response
          value: fetch_response
          stability: development
          brief: Fetch a response that was generated earlier.
        - id: realtime_inference
          value: realtime_inference
          stability: development
          brief: Generate one response in a live session.
        - id: user_speech
          value: user_speech
          stability: development
          brief: A stretch of the user's speech in a live session.
        - { id: create_agent, value: create_agent, stability: development, brief: Set up a hosted agent. }
        - id: invoke_agent
          value: invoke_agent
          stability: development
          brief: Run an agent whose model decides what happens next.
        - id: invoke_workflow
          value: invoke_workflow
          stability: development
          brief: Run steps whose order the application decides.
        - { id: invoke_runner, value: invoke_runner, stability: development, brief: Run a framework's entry point. }
        - { id: plan, value: plan, stability: development, brief: Work out the steps to take. }
        - { id: execute_tool, value: execute_tool, stability: development, brief: Run a tool. }
        - { id: create_memory, value: create_memory, stability: development, brief: Store new memories. }
        - { id: search_memory, value: search_memory, stability: development, brief: Look for memories. }
        - { id: update_memory, value: update_memory, stability: development, brief: Change stored memories. }
        - id: upsert_memory
          value: upsert_memory
          stability: development
          brief: Store memories or change those that exist.
        - { id: delete_memory, value: delete_memory, stability: development, brief: Forget memories. }
        - id: create_memory_store
          value: create_memory_store
          stability: development
          brief: Set up a store for memories.
        - id: delete_memory_store
          value: delete_memory_store
          stability: development
          brief: Remove a store and its memories.
    stability: development
    brief: What the span does. With the span's kind, it decides the span's type.
  - key: gen_ai.provider.name
    type:
      members:
        - { id: anthropic, value: anthropic, stability: development, brief: Anthropic. }
        - { id: aws.bedrock, value: aws.bedrock, stability: development, brief: Amazon Bedrock. }
        - { id: azure.ai.inference, value: azure.ai.inference, stability: development, brief: Azure AI Inference. }
        - { id: azure.ai.openai, value: azure.ai.openai, stability: development, brief: OpenAI models on Azure. }
        - { id: cohere, value: cohere, stability: development, brief: Cohere. }
        - { id: deepseek, value: deepseek, stability: development, brief: DeepSeek. }
        - { id: gcp.gemini, value: gcp.gemini, stability: development, brief: The Gemini API. }
        - id: gcp.gen_ai
          value: gcp.gen_ai
          stability: development
          brief: Any Google back end that cannot be told apart.
        - { id: gcp.vertex_ai, value: gcp.vertex_ai, stability: development, brief: Vertex AI. }
        - { id: groq, value: groq, stability: development, brief: Groq. }
        - { id: ibm.watsonx.ai, value: ibm.watsonx.ai, stability: development, brief: IBM watsonx.ai. }
        - { id: mistral, value: mistral, stability: development, brief: Mistral AI. }
        - { id: moonshot_ai, value: moonshot_ai, stability: development, brief: Moonshot AI. }
        - { id: ollama, value: ollama, stability: development, brief: Ollama. }
        - { id: openai, value: openai, stability: development, brief: OpenAI. }
        - { id: perplexity, value: perplexity, stability: development, brief: Perplexity. }
        - { id: x_ai, value: x_ai, stability: development, brief: xAI. }
    stability: development
    brief: Whose API the client speaks, which may not be who made the model.
  - key: gen_ai.conversation.id
    type: string
    stability: development
    brief: The thread or session that the work belongs to.
    note: Use an id that the application already has. Do not make one up.
    inherit: true
    examples: [thread-42]
  - key: gen_ai.conversation.compacted
    type: boolean
    stability: development
    brief: The history was shortened before this call. Either true or unset.
  - key: gen_ai.data_source.id
    type: string
    stability: development
    brief: The collection of documents that grounds the answers.
  - key: gen_ai.realtime_session.id
    type: string
    stability: development
    brief: The live session that the work belongs to.

  # Agents
  - key: gen_ai.agent.name
    type: string
    stability: development
    brief: What the application calls the agent or workflow.
    note: Metrics are grouped by it, so keep the number of different names small.
    inherit: true
    examples: [triage]
  - key: gen_ai.agent.id
    type: string
    stability: development
    brief: The lasting id of a hosted agent, not of one running instance.
  - key: gen_ai.agent.description
    type: string
    stability: development
    brief: What the agent is for.
  - key: gen_ai.agent.version
    type: string
    stability: development
    brief: The version of the agent's definition.
  - key: gen_ai.main_agent.name
    type: string
    stability: development
    brief: The name of the agent that this process exists to run.
  - key: gen_ai.main_agent.id
    type: string
    stability: development
    brief: The lasting id of the agent that this process exists to run.
  - key: gen_ai.main_agent.description
    type: string
    stability: development
    brief: What the agent that this process runs is for.

  # Tools
  - key: gen_ai.tool.name
    type: string
    stability: development
    brief: The name that the tool is called by.
    examples: [get_weather]
  - key: gen_ai.tool.description
    type: string
    stability: development
    brief: What the model is told about the tool.
  - key: gen_ai.tool.type
    type: string
    stability: development
    brief: Where the tool runs.
    note: A `function` runs in the application, an `extension` on the agent's or provider's side, and a `datastore` is queried for context.
    examples: [function, extension, datastore]
  - key: gen_ai.tool.call.id
    type: string
    stability: development
    brief: The id that the model or provider gave the call.
  - key: gen_ai.transfer.mode
    type:
      members:
        - id: return_to_caller
          value: return_to_caller
          stability: development
          brief: The caller goes on once it has the answer.
        - { id: pass_control, value: pass_control, stability: development, brief: The other agent takes over. }
    stability: development
    brief: What becomes of control when a tool call hands work to another agent.
  - key: gen_ai.transfer.target.name
    type: string
    stability: development
    brief: The agent that the work is handed to.
  - key: gen_ai.skill.name
    type: string
    stability: development
    brief: The name of the skill.
  - key: gen_ai.skill.description
    type: string
    stability: development
    brief: What the skill is for.
  - key: gen_ai.skill.source.uri
    type: string
    stability: development
    brief: Where the skill is loaded from.
  - key: gen_ai.skill.resource.name
    type: string
    stability: development
    brief: The file or other part of the skill that is read.

  # Retrieval and memory
  - key: gen_ai.retrieval.top_k
    type: int
    stability: development
    brief: The most documents to return.
    minimum: 0
  - key: gen_ai.memory.store.id
    type: string
    stability: development
    brief: The store that holds the memories.
  - key: gen_ai.memory.record.id
    type: string
    stability: development
    brief: The one memory that the operation is about.
  - key: gen_ai.memory.record.count
    type: int
    stability: development
    brief: How many memories were written, found or removed.
    minimum: 0

  # Evaluation
  - key: gen_ai.evaluation.name
    type: string
    stability: development
    brief: What was judged.
    examples: [relevance]
  - key: gen_ai.evaluation.score.value
    type: double
    stability: development
    brief: The score as a number.
  - key: gen_ai.evaluation.score.label
    type: string
    stability: development
    brief: The score as one of a few words.
    examples: [pass, fail]
  - key: gen_ai.evaluation.explanation
    type: string
    stability: development
    brief: The evaluator's reason for the score.
