attributes:
  - { key: acme.order.id, type: string, stability: stable, brief: The order. }
  - { key: acme.refund.cents, type: int, stability: stable, brief: How much goes back. }
  - { key: acme.refund.note, type: string, content: true, stability: stable, brief: What the customer wrote. }
  - { key: acme.refund.urgent, type: boolean, stability: stable, brief: Whether it skips the queue. }
  - { key: acme.header, type: "template[string]", stability: stable, brief: A header of the request. }
  - { key: acme.extra, type: "template[any]", stability: stable, brief: Whatever else the shop knows. }
spans:
  - type: acme.refund
    kind: internal
    stability: stable
    brief: One refund decision.
    name:
      templates:
        - pattern: "refund {acme.order.id}"
    attributes:
      - { ref: acme.order.id, requirement_level: required }
      - { ref: acme.refund.cents }
      - { ref: acme.refund.note }
      - { ref: acme.refund.urgent }
      - { ref: acme.header }
      - { ref: acme.extra }
      - { ref: gen_ai.conversation.id }
      - { ref: gen_ai.agent.name }
