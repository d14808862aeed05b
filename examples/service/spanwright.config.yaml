complete: true
forbid_content: true
keep_text: [app.tenant.id]
fail_on: warning

# What every run must and must not do.
expect:
  - { span: execute_tool, attributes: { gen_ai.tool.name: refund }, at_least: 1 }
  - { span: execute_tool, attributes: { gen_ai.tool.name: delete_account }, at_most: 0 }
  - { span: chat, per: turn, at_most: 3 }
  - order:
      - { span: execute_tool, attributes: { gen_ai.tool.name: find_order } }
      - { span: execute_tool, attributes: { gen_ai.tool.name: refund } }
    per: trace
  - { budget: { input_tokens: 600, output_tokens: 150, cost: 0.0002, duration: 30s }, per: turn }

# How much worse than the last good run it may be.
max: [input_tokens=+20%, cost=+20%, failures=+0]
