# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
attributes:
  # Requests
  - key: gen_ai.request.model
    type: string
    stability: development
    brief: The model that was asked for.
    examples: [gpt-4o-mini]
  - key: gen_ai.request.max_tokens
    type: int
    stability: development
    brief: The most tokens that the model may generate.
    minimum: 0
  - key: gen_ai.request.temperature
    type: double
    stability: development
    brief: How much randomness the sampling has.
  - key: gen_ai.request.top_p
    type: double
    stability: development
    brief: Sample only from the likeliest tokens that add up to this probability.
  - key: gen_ai.request.top_k
    type: int
    stability: development
    brief: Sample only from this many of the likeliest tokens.
  - key: gen_ai.request.frequency_penalty
    type: double
    stability: development
    brief: Penalty on a token for each time that it has appeared.
  - key: gen_ai.request.presence_penalty
    type: double
    stability: development
    brief: Penalty on a token that has appeared at all.
  - key: gen_ai.request.stop_sequences
    type: string[]
    stability: development
    brief: Texts at which the model stops.
  - key: gen_ai.request.seed
    type: int
    stability: development
    brief: The seed for repeatable sampling.
  - key: gen_ai.request.choice.count
    type: int
    stability: development
    brief: How many alternative answers were asked for.
    minimum: 0
  - key: gen_ai.request.stream
    type: boolean
    stability: development
    brief: The response was asked for in chunks.
  - key: gen_ai.request.stream_cursor
    type: string
    stability: development
    brief: Where to take up an interrupted stream.
  - key: gen_ai.request.reasoning.level
    type: string
    stability: development
    brief: How much reasoning was asked for, in the provider's words.
    examples: [low, high]
  - key: gen_ai.request.previous_response.id
    type: string
    stability: development
    brief: The stored response that this call continues from.
  - key: gen_ai.request.encoding_formats
    type: string[]
    stability: development
    brief: The encodings asked for the vectors.
    examples: [[float], [base64]]
  - key: gen_ai.output.type
    type:
      members:
        - { id: text, value: text, stability: development, brief: Plain text. }
        - { id: json, value: json, stability: development, brief: A JSON value with or without a schema. }
        - { id: image, value: image, stability: development, brief: A picture. }
        - { id: speech, value: speech, stability: development, brief: Spoken audio. }
    stability: development
    brief: The form of answer that was asked for.
  - key: gen_ai.embeddings.dimension.count
    type: int
    stability: development
    brief: The length of each vector.
    minimum: 0
  - key: gen_ai.prompt.name
    type: string
    stability: development
    brief: The name of the prompt template.
  - key: gen_ai.prompt.version
    type: string
    stability: development
    brief: Which revision of the prompt template was used.

  # Responses
  - key: gen_ai.response.id
    type: string
    stability: development
    brief: The provider's id for the response.
  - key: gen_ai.response.model
    type: string
    stability: development
    brief: The model that answered.
    examples: [gpt-4o-mini-2024-07-18]
  - key: gen_ai.response.finish_reasons
    type: string[]
    stability: development
    brief: Why the model stopped, once for each choice.
    examples: [[stop], [tool_call, length]]
  - key: gen_ai.response.time_to_first_chunk
    type: double
    stability: development
    brief: Seconds from sending the request to the stream's first chunk.
    minimum: 0
  - key: gen_ai.response.status
    type:
      members:
        - { id: queued, value: queued, stability: development, brief: Waiting to start. }
        - { id: in_progress, value: in_progress, stability: development, brief: Being generated. }
        - { id: completed, value: completed, stability: development, brief: Finished. }
        - { id: incomplete, value: incomplete, stability: development, brief: Stopped before its end. }
        - { id: failed, value: failed, stability: development, brief: Ended by an error. }
        - { id: cancelled, value: cancelled, stability: development, brief: Called off. }
    stability: development
    brief: How far a stored response has come.

  # Tokens
  - key: gen_ai.usage.input_tokens
    type: int
    stability: development
    brief: All tokens sent to the model, including those read from or written to a cache.
    minimum: 0
  - key: gen_ai.usage.output_tokens
    type: int
    stability: development
    brief: All tokens that the model generated, including its reasoning.
    minimum: 0
  - key: gen_ai.usage.cache_read.input_tokens
    type: int
    stability: development
    brief: Input tokens that came from the provider's cache.
    minimum: 0
    at_most: gen_ai.usage.input_tokens
  - key: gen_ai.usage.cache_write.input_tokens
    type: int
    stability: development
    brief: Input tokens that were put into the provider's cache.
    minimum: 0
    at_most: gen_ai.usage.input_tokens
  - key: gen_ai.usage.reasoning.output_tokens
    type: int
    stability: development
    brief: Output tokens that were spent on reasoning.
    minimum: 0
    at_most: gen_ai.usage.output_tokens
  - key: gen_ai.usage.text.input_tokens
    type: int
    stability: development
    brief: Input tokens that were text.
    minimum: 0
    at_most: gen_ai.usage.input_tokens
  - key: gen_ai.usage.text.output_tokens
    type: int
    stability: development
    brief: Output tokens that were text.
    minimum: 0
    at_most: gen_ai.usage.output_tokens
  - key: gen_ai.usage.text.cache_read.input_tokens
    type: int
    stability: development
    brief: Cached input tokens that were text.
    minimum: 0
    at_most: gen_ai.usage.cache_read.input_tokens
  - key: gen_ai.usage.image.input_tokens
    type: int
    stability: development
    brief: Input tokens that were image.
    minimum: 0
    at_most: gen_ai.usage.input_tokens
  - key: gen_ai.usage.image.output_tokens
    type: int
    stability: development
    brief: Output tokens that were image.
    minimum: 0
    at_most: gen_ai.usage.output_tokens
  - key: gen_ai.usage.image.cache_read.input_tokens
    type: int
    stability: development
    brief: Cached input tokens that were image.
    minimum: 0
    at_most: gen_ai.usage.cache_read.input_tokens
  - key: gen_ai.usage.audio.input_tokens
    type: int
    stability: development
    brief: Input tokens that were audio.
    minimum: 0
    at_most: gen_ai.usage.input_tokens
  - key: gen_ai.usage.audio.output_tokens
    type: int
    stability: development
    brief: Output tokens that were audio.
    minimum: 0
    at_most: gen_ai.usage.output_tokens
  - key: gen_ai.usage.audio.cache_read.input_tokens
    type: int
    stability: development
    brief: Cached input tokens that were audio.
    minimum: 0
    at_most: gen_ai.usage.cache_read.input_tokens
  - key: gen_ai.token.modality
    type:
      members:
        - { id: text, value: text, stability: development, brief: Text. }
        - { id: image, value: image, stability: development, brief: Pictures. }
        - { id: audio, value: audio, stability: development, brief: Sound. }
        - { id: unknown, value: unknown, stability: development, brief: The provider does not say. }
    stability: development
    brief: What the counted tokens stood for.
