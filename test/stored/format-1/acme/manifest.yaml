name: acme
schema_url: https://acme.example/schemas/2.0.0
prefixes: [acme.]
dependencies:
  - name: ag2
