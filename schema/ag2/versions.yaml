versions:
  - version: 0.1.0
    schema_url: https://spanwright.example/schemas/ag2/0.1.0
