name: ag2
description: The spans of AG2's agents and of the hub that connects them.
schema_url: https://spanwright.example/schemas/ag2/0.1.0
prefixes: [ag2., ag2.network.]
dependencies:
  - name: gen-ai
