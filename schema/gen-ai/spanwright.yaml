# yaml-language-server: $schema=../registry.schema.json
# Not upstream's: what Spanwright may write for a span of any type, in any version.
file_format: definition/2
attributes:
  - key: spanwright.conventions
    type: string
    stability: development
    brief: The versions that the span is written in. It outlives the schema URL, which many pipelines drop.
    examples: ["gen-ai@1.41,acme@2.0.0"]
  - key: spanwright.cancelled
    type: boolean
    stability: development
    brief: The caller aborted the work or stopped reading its stream. Either true or unset.
  - key: spanwright.interventions
    type: string[]
    stability: development
    brief: "What kept a turn from going on as its model would have: `guardrail`, `approval_requested`, `approval_denied` or `step_limit`."
    examples: [[guardrail]]
  - key: spanwright.partial_usage
    type: boolean
    stability: development
    brief: More tokens may have been billed than the span counts, as when its stream broke off. Either true or unset.
  - key: spanwright.truncated
    type: boolean
    stability: development
    brief: Some of the span's content was cut to fit a size limit. Either true or unset.
  - key: spanwright.original_name
    type: string
    stability: development
    brief: The name that the span had before a conversion gave it the conventions' name.
    examples: [ChatCompletion]
events:
  - name: spanwright.operation.details
    severity: 5
    stability: development
    brief: >-
      The attributes and content of a span whose type has no such event of its own, such as a tool call, as a log record
      that can be stored apart from the trace.
    attributes:
      - ref: spanwright.conventions
