# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
spans:
  - type: gen_ai.retrieval
    kind: internal
    stability: development
    brief: The step in which an application looks up documents.
    name:
      templates:
        - pattern: "retrieval"
    match:
      attributes: { gen_ai.operation.name: retrieval }
      kind: [internal, server, producer, consumer]
    builders:
      - { name: retrieval, fixed: { gen_ai.operation.name: retrieval } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.inherited
      - ref: gen_ai.retrieval.top_k
      - { ref: gen_ai.retrieval.query.text, requirement_level: opt_in }
      - { ref: gen_ai.retrieval.documents, requirement_level: opt_in }

  - type: gen_ai.retrieval.client
    kind: client
    stability: development
    deprecated:
      reason: obsoleted
      note: Trace the step as `gen_ai.retrieval`, and leave the query to the store's own instrumentation.
    brief: One query to a search service or vector store.
    name:
      templates:
        - pattern: "retrieval {gen_ai.data_source.id}"
        - pattern: "retrieval"
    match:
      attributes: { gen_ai.operation.name: retrieval }
      kind: [client]
    builders:
      - { name: retrievalClient, fixed: { gen_ai.operation.name: retrieval } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.inherited
      - ref_group: server
      - { ref: gen_ai.data_source.id, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.provider.name, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.request.model, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.retrieval.top_k
      - { ref: gen_ai.retrieval.query.text, requirement_level: opt_in }
      - { ref: gen_ai.retrieval.documents, requirement_level: opt_in }

  - type: gen_ai.memory.client
    kind: client
    other_kinds: [internal]
    stability: development
    brief: One operation on an agent's long-term memory.
    name:
      templates:
        - pattern: "{gen_ai.operation.name}"
    match:
      attributes:
        gen_ai.operation.name:
          [
            create_memory,
            search_memory,
            update_memory,
            upsert_memory,
            delete_memory,
            create_memory_store,
            delete_memory_store,
          ]
    builders:
      - { name: createMemory, fixed: { gen_ai.operation.name: create_memory } }
      - { name: searchMemory, fixed: { gen_ai.operation.name: search_memory } }
      - { name: updateMemory, fixed: { gen_ai.operation.name: update_memory } }
      - { name: upsertMemory, fixed: { gen_ai.operation.name: upsert_memory } }
      - { name: deleteMemory, fixed: { gen_ai.operation.name: delete_memory } }
      - { name: createMemoryStore, fixed: { gen_ai.operation.name: create_memory_store } }
      - { name: deleteMemoryStore, fixed: { gen_ai.operation.name: delete_memory_store } }
    events: [{ ref: exception }]
    attributes:
      - ref_group: gen_ai.operation
      - ref_group: gen_ai.inherited
      - ref_group: server
      - { ref: gen_ai.provider.name, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.memory.store.id, requirement_level: { conditionally_required: If there is one. } }
      - { ref: gen_ai.memory.record.id, requirement_level: { conditionally_required: If there is one. } }
      - ref: gen_ai.memory.record.count
      - { ref: gen_ai.memory.query.text, requirement_level: opt_in }
      - { ref: gen_ai.memory.records, requirement_level: opt_in }
