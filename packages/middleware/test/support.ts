import { messages } from "../../../test/support/mock-model/anthropic.js";
import { generateContent } from "../../../test/support/mock-model/gemini.js";
import { chatCompletions, responses } from "../../../test/support/mock-model/openai.js";
import { ANSWER } from "../../../test/support/mock-model/script.js";

export const CHAT = "chat mock-model";
export const TEXT = { text: ANSWER, calls: [] };

/** Each format, with the provider that it stands for. */
export const FORMATS = [
  ["Chat Completions", chatCompletions, "openai"],
  ["Responses", responses, "openai"],
  ["Anthropic", messages, "anthropic"],
  ["Gemini", generateContent, "gcp.gemini"],
];

export async function* streamOf(chunks) {
  yield* chunks;
}

export async function drain(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

export const parsed = (span, key) => JSON.parse(span.attributes[key]);

/** A response with state that no copy could have. */
export class Receipt extends Response {
  #number = 7;

  get number() {
    return this.#number;
  }
}

/** A stream whose own iterator goes straight to the standard one, as that of Mistral's client does. */
export class Feed extends ReadableStream {
  constructor(source) {
    const pull = async (controller) => {
      const { done, value } = await source.next();
      if (done) controller.close();
      else controller.enqueue(value);
    };
    super({ pull, cancel: () => source.return() }, { highWaterMark: 0 });
  }

  [Symbol.asyncIterator]() {
    return super.values();
  }
}
