import { EMBEDDINGS_USAGE, MARK, newId, pieces, RESPONSE_MODEL, OPENAI_USAGE as USAGE } from "./script.js";

export const generateContent = {
  usage: USAGE,
  counts: ["cacheRead", "reasoning"],
  openingEvents: 0,
  errorEvent: { error: { code: 500, status: "INTERNAL", message: MARK } },
  errorBody: { error: { code: 500, status: "INTERNAL", message: MARK } },
  read: (request) => ({
    tools: (request.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
    hasToolResult: request.contents.flatMap(({ parts }) => parts).some((part) => part.functionResponse),
  }),
  whole({ text, calls, searched, usage: counts = USAGE }) {
    const parts = text ? [{ text }] : calls.map((functionCall) => ({ functionCall }));
    const grounding = searched && { groundingMetadata: { webSearchQueries: [MARK] } };
    return {
      responseId: newId("gemini"),
      modelVersion: RESPONSE_MODEL,
      candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP", ...grounding }],
      usageMetadata: {
        promptTokenCount: counts.input,
        cachedContentTokenCount: counts.cacheRead,
        candidatesTokenCount: counts.output - counts.reasoning,
        thoughtsTokenCount: counts.reasoning,
        totalTokenCount: counts.input + counts.output,
      },
    };
  },
  *events(reply) {
    const whole = this.whole(reply);
    if (!reply.text) return yield whole;
    const saying = (text, candidate) => [{ ...candidate, content: { role: "model", parts: [{ text }] } }];
    for (const text of pieces(reply.text)) {
      yield {
        ...whole,
        candidates: saying(text),
        usageMetadata: { promptTokenCount: whole.usageMetadata.promptTokenCount },
      };
    }
    yield { ...whole, candidates: saying("", whole.candidates[0]) };
  },
};

export const interactions = {
  usage: USAGE,
  counts: generateContent.counts,
  errorEvent: { event_type: "error", error: { code: "internal", message: MARK } },
  errorBody: { id: "i", object: "interaction", status: "failed", errors: [{ code: "internal", message: MARK }] },
  read: (request) => ({ tools: (request.tools ?? []).map(({ name }) => name), hasToolResult: false }),
  whole({ text, calls, searched, usage = USAGE }) {
    const steps = calls.map(({ id, name, args }) => ({ type: "function_call", id, name, arguments: args }));
    if (searched) steps.push({ type: "google_search_call", id: newId("search"), arguments: { queries: [MARK] } });
    if (text) steps.push({ type: "model_output", content: [{ type: "text", text }] });
    return {
      id: newId("interaction"),
      object: "interaction",
      model: RESPONSE_MODEL,
      status: text ? "completed" : "requires_action",
      steps,
      usage: {
        total_input_tokens: usage.input,
        total_cached_tokens: usage.cacheRead,
        total_output_tokens: usage.output - usage.reasoning,
        total_thought_tokens: usage.reasoning,
        total_tokens: usage.input + usage.output,
      },
    };
  },
  *events(reply) {
    const { steps, usage, ...head } = this.whole(reply);
    yield { event_type: "interaction.created", interaction: { ...head, status: "in_progress" } };
    for (const [index, { content, ...step }] of steps.entries()) {
      yield { event_type: "step.start", index, step: content ? step : { ...step, arguments: {} } };
      for (const piece of pieces(content?.[0].text ?? JSON.stringify(step.arguments))) {
        const delta = content ? { type: "text", text: piece } : { type: "arguments_delta", arguments: piece };
        yield { event_type: "step.delta", index, delta };
      }
      yield { event_type: "step.stop", index };
    }
    yield { event_type: "interaction.completed", interaction: { ...head, usage } };
  },
};

export const embedContents = {
  usage: EMBEDDINGS_USAGE,
  read: () => ({ tools: [] }),
  whole: () => ({
    embeddings: [{ values: [0.5, 0.25, 1] }],
    usageMetadata: { promptTokenCount: EMBEDDINGS_USAGE.input },
  }),
};
