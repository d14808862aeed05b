// The steps of a plan that depend on a span's values. Generated code names those that a span needs, with their data.
import { fromText } from "./content.js";
import type { Converter, EndingSpan } from "./definitions.js";

/** Takes the counts under `parts` out of those under `wholes`, where the provider's name fits a pattern. */
export function leaveOut(wholes: string[], parts: string[], providerKey: string, providers: string): Converter {
  const pattern = RegExp(providers, "i");
  return (span) => {
    const count = (key: string) => (span.attributes[key] as number | undefined) ?? 0;
    const amount = parts.reduce((sum, key) => sum + count(key), 0);
    if (!amount || amount > count(wholes[0] as string) || !pattern.test(`${span.attributes[providerKey]}`)) return;
    for (const key of wholes) if (key in span.attributes) span.put(key, count(key) - amount);
  };
}

/** Up to 1.41, each output message has its own finish reason. */
export function messageFinishReasons(span: EndingSpan): void {
  span.held?.forEach((value, slot, held) => {
    const messages = slot.key === "gen_ai.output.messages" && fromText(value);
    if (!Array.isArray(messages) || messages.length === 0) return;
    const reasons = span.attributes["gen_ai.response.finish_reasons"] as string[] | undefined;
    const known = messages.length === reasons?.length ? reasons : [];
    messages.forEach((message, index) => {
      if (message?.parts) message.finish_reason ??= known[index] ?? "unknown";
    });
    held.set(slot, messages);
  });
}

/** Counts some of a key's values as failures. */
export function failOn(key: string, codes: unknown[]): Converter {
  return (span) => {
    const type = `${span.attributes["error.type"] ?? span.attributes[key]}`;
    if (codes.includes(span.attributes[key])) span.fail(undefined, { type, exception: false });
  };
}
