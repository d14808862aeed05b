file_format: definition/2
attributes:
  - key: acme.order.number
    type: string
    stability: stable
    brief: The order that the refund is for.
  - key: acme.refund.cents
    type: int
    minimum: 0
    stability: stable
    brief: The amount.
  - key: acme.refund.outcome
    stability: stable
    brief: What was decided.
    type:
      members:
        - { id: approved, value: approved }
        - { id: denied, value: denied }
spans:
  - type: acme.refund
    kind: internal
    stability: stable
    brief: One refund decision.
    name: "refund {acme.order.number}"
    attributes:
      - { ref: acme.order.number, requirement_level: required }
      - { ref: acme.refund.cents, requirement_level: required }
      - { ref: acme.refund.outcome, requirement_level: required }
