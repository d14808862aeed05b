# yaml-language-server: $schema=../registry.schema.json
# Not upstream's: how providers and their clients depart from the conventions' words and counts.
file_format: definition/2
providers:
  - { name: openai, hosts: "*.openai.com", cache: included, reasoning: included }
  - { name: anthropic, hosts: "*.anthropic.com", cache: apart, reasoning: included }
  - name: aws.bedrock
    aliases: [aws, bedrock, amazon-bedrock, amazon_bedrock, bedrock_converse]
    hosts: [bedrock*.amazonaws.com, bedrock*.api.aws]
    cache: apart
    reasoning: included
  - name: azure.ai.openai
    aliases: [azure, azure-openai, azure_openai, azure.openai, az.ai.openai]
    hosts: ["*.openai.azure.com", "*.cognitiveservices.azure.com"]
    cache: included
    reasoning: included
  - name: azure.ai.inference
    aliases: az.ai.inference
    hosts: ["*.services.ai.azure.com", "*.models.ai.azure.com", "*.inference.ai.azure.com"]
  - name: gcp.gemini
    aliases: [google, gemini, google_genai, google-genai]
    hosts: generativelanguage.googleapis.com
    cache: included
    reasoning: apart
  - name: gcp.vertex_ai
    aliases: [vertex, vertexai, vertex_ai, google.vertex, google-vertex, google_vertexai]
    hosts: ["*aiplatform.googleapis.com", aiplatform.*.rep.googleapis.com]
    cache: included
    reasoning: apart
  - { name: ibm.watsonx.ai, aliases: watsonx, hosts: "*.ml.cloud.ibm.com" }
  - { name: cohere, hosts: ["*.cohere.ai", "*.cohere.com"] }
  - { name: deepseek, hosts: "*.deepseek.com" }
  - { name: groq, hosts: "*.groq.com" }
  - { name: mistral, aliases: [mistralai, mistral_ai], hosts: "*.mistral.ai" }
  - { name: moonshot_ai, aliases: [moonshot, moonshotai], hosts: ["*.moonshot.ai", "*.moonshot.cn"] }
  - { name: ollama, hosts: [ollama.com, "*.ollama.com", "*:11434"] }
  - { name: openrouter, hosts: openrouter.ai }
  - { name: perplexity, hosts: "*.perplexity.ai" }
  - { name: x_ai, aliases: xai, hosts: "*.x.ai", reasoning: apart }
  - { name: langchain, framework: true }
  - { name: microsoft.agent_framework, framework: true }
  - { name: strands-agents, framework: true }
finish_reasons:
  - { name: stop, aliases: [end_turn, stop_sequence, complete, completed] }
  - { name: length, aliases: [max_tokens, max_output_tokens, model_length, model_context_window_exceeded] }
  - { name: tool_call, aliases: [tool_calls, tool-calls, tool_use, function_call] }
  - name: content_filter
    aliases:
      - content-filter
      - content_filtered
      - refusal
      - safety
      - recitation
      - blocklist
      - prohibited_content
      - spii
      - image_safety
      - guardrail_intervened
  - { name: error, aliases: [failed, malformed_function_call, malformed_model_output, malformed_tool_use] }
