# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
attributes:
  - key: gen_ai.system_instructions
    type: any
    stability: development
    brief: Instructions that the API takes apart from the history, as a list of parts.
    content: true
    json_schema: shapes/system-instructions.json
  - key: gen_ai.input.messages
    type: any
    stability: development
    brief: The history in the order sent, as messages with a role and parts.
    content: true
    json_schema: shapes/input-messages.json
  - key: gen_ai.output.messages
    type: any
    stability: development
    brief: The answers, one message for each choice.
    content: true
    json_schema: shapes/output-messages.json
  - key: gen_ai.tool.definitions
    type: any
    stability: development
    brief: The tools that were on offer.
    note: The application wrote them, so they are not content. They are opt-in for their size.
    json_schema: shapes/tool-definitions.json
  - key: gen_ai.tool.call.arguments
    type: any
    stability: development
    brief: What the tool was called with, as an object or as the model's own text.
    content: true
  - key: gen_ai.tool.call.result
    type: any
    stability: development
    brief: What the tool returned, as data or as plain text.
    content: true
  - key: gen_ai.prompt.variables
    type: any
    stability: development
    brief: The values filled into the prompt template, by name.
    content: true
    json_schema: { type: object }
  - key: gen_ai.retrieval.query.text
    type: string
    stability: development
    brief: What was searched for.
    content: true
  - key: gen_ai.retrieval.documents
    type: any
    stability: development
    brief: The documents found, each with its id and score.
    content: true
    json_schema: shapes/retrieval-documents.json
  - key: gen_ai.memory.query.text
    type: string
    stability: development
    brief: What the memories were searched for.
    content: true
  - key: gen_ai.memory.records
    type: any
    stability: development
    brief: The memories that were written or found.
    content: true
    json_schema: shapes/memory-records.json

  # Pointers to content that is stored elsewhere. Each is an absolute URI without credentials.
  - key: gen_ai.system_instructions_ref
    type: string
    stability: development
    brief: Where the system instructions were uploaded.
  - key: gen_ai.input.messages_ref
    type: string
    stability: development
    brief: Where the input messages were uploaded.
  - key: gen_ai.output.messages_ref
    type: string
    stability: development
    brief: Where the output messages were uploaded.
  - key: gen_ai.tool.definitions_ref
    type: string
    stability: development
    brief: Where the tool definitions were uploaded.
