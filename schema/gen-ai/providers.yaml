# yaml-language-server: $schema=../registry.schema.json
file_format: definition/2
attributes:
  - key: openai.api.type
    type:
      members:
        - { id: chat_completions, value: chat_completions, stability: development, brief: Chat Completions. }
        - { id: responses, value: responses, stability: development, brief: Responses. }
    stability: development
    brief: Which of OpenAI's APIs was called.
  - key: openai.request.service_tier
    type:
      members:
        - { id: auto, value: auto, stability: development, brief: The provider chooses. }
        - { id: default, value: default, stability: development, brief: The standard tier. }
    stability: development
    brief: The processing tier that was asked for.
  - key: openai.response.service_tier
    type: string
    stability: development
    brief: The processing tier that served the call.
  - key: openai.response.system_fingerprint
    type: string
    stability: development
    brief: Changes whenever the back end's configuration does.
  - key: azure.resource_provider.namespace
    type: string
    stability: development
    brief: The Azure resource provider behind the endpoint.
    examples: [Microsoft.CognitiveServices]
  - key: aws.bedrock.guardrail.id
    type: string
    stability: development
    brief: The Bedrock guardrail that was applied.
  - key: aws.bedrock.knowledge_base.id
    type: string
    stability: development
    brief: The Bedrock knowledge base that was consulted.
# These have no `match`: their spans are judged as the inference spans that they are.
span_refinements:
  - id: gen_ai.client.inference.openai
    ref: gen_ai.client.inference
    brief: A call to a model through OpenAI's API.
    builders: [{ name: openaiChat, fixed: { gen_ai.operation.name: chat } }]
    attributes:
      - ref: openai.api.type
      - { ref: openai.request.service_tier, requirement_level: { conditionally_required: Unless it is `auto`. } }
      - { ref: openai.response.service_tier, requirement_level: &if_any { conditionally_required: If there is one. } }
      - ref: openai.response.system_fingerprint
  - id: gen_ai.fetch_response.client.openai
    ref: gen_ai.fetch_response.client
    brief: Fetching a response that OpenAI has stored.
    builders: [{ name: openaiFetchResponse, fixed: { gen_ai.operation.name: fetch_response } }]
    attributes:
      - ref: openai.api.type
      - { ref: openai.response.service_tier, requirement_level: *if_any }
  - id: gen_ai.client.inference.azure
    ref: gen_ai.client.inference
    brief: A call to a model on Azure.
    builders: [{ name: azureChat, fixed: { gen_ai.operation.name: chat } }]
    attributes:
      - ref: azure.resource_provider.namespace
  - id: gen_ai.client.inference.bedrock
    ref: gen_ai.client.inference
    brief: A call to a model on AWS Bedrock.
    builders: [{ name: bedrockChat, fixed: { gen_ai.operation.name: chat } }]
    attributes:
      - { ref: aws.bedrock.guardrail.id, requirement_level: *if_any }
      - ref: aws.bedrock.knowledge_base.id
