versions:
  - version: 1.0.0
    schema_url: https://acme.example/schemas/1.0.0
  - version: 2.0.0
    schema_url: https://acme.example/schemas/2.0.0
    changes:
      - add: attributes
        ids: [ acme.refund.cents ]
      - edit: attributes
        id: acme.order.id
        field: field
        from: orderId
        to: orderNumber
      - level: [ acme.refund.cents ]
        on: { spans: [ acme.refund ] }
        from: absent
        to: required
      - rename: attributes
        from: acme.order.id
        to: acme.order.number
      - map_values: acme.refund.outcome
        values: { ok: approved }
