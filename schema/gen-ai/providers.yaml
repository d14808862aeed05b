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
