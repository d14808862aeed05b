import { MARK, newId, pieces, RESPONSE_MODEL, OPENAI_USAGE as USAGE } from "./script.js";

export const generateContent = {
  usage: USAGE,
  read: (request) => ({
    tools: (request.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
    hasToolResult: request.contents.flatMap(({ parts }) => parts).some((part) => part.functionResponse),
  }),
  whole({ text, calls, searched }) {
    const parts = text ? [{ text }] : calls.map((functionCall) => ({ functionCall }));
    const grounding = searched && { groundingMetadata: { webSearchQueries: [MARK] } };
    return {
      responseId: newId("gemini"),
      modelVersion: RESPONSE_MODEL,
      candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP", ...grounding }],
      usageMetadata: {
        promptTokenCount: USAGE.input,
        cachedContentTokenCount: USAGE.cacheRead,
        candidatesTokenCount: USAGE.output - USAGE.reasoning,
        thoughtsTokenCount: USAGE.reasoning,
        totalTokenCount: USAGE.input + USAGE.output,
      },
    };
  },
  *events(reply) {
    const whole = this.whole(reply);
    if (!reply.text) return yield whole;
    const saying = (text, candidate) => [{ ...candidate, content: { role: "model", parts: [{ text }] } }];
    for (const text of pieces(reply.text)) {
      yield { ...whole, candidates: saying(text), usageMetadata: { promptTokenCount: USAGE.input } };
    }
    yield { ...whole, candidates: saying("", whole.candidates[0]) };
  },
};
