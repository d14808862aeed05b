file_format: definition/2
attributes:
  - key: acme.tenant.id
    type: string
    stability: stable
    brief: The customer that pays for the call.
amendments:
  - ref: gen_ai.client.inference
    attributes:
      - { ref: acme.tenant.id, requirement_level: required }
