// The steps that no table can hold, as calls to the runtime's converters.ts.
import { escapeRegExp } from "#common";
import { byWord, type SpanType, type Step } from "#model";
import { Code, PureCall } from "./syntax.js";
import { calls, pastAttribute } from "./versions.js";

export const RUNTIME_CONVERTERS = ["failOn", "leaveOut", "messageFinishReasons"];

/** `declare` gives a call a name, so that the spans which share it do not each repeat it. */
export function convertersFor(
  { attributes, kinds }: SpanType,
  steps: Step[],
  declare: (name: string, call: PureCall) => Code,
): Code[] | undefined {
  const converters = steps.flatMap((step, index) => {
    const has = (key: string) => attributes.some((use) => pastAttribute(use.key, steps.slice(0, index)).key === key);
    // Converters run last, on the keys as they are written.
    const written = (key: string) => pastAttribute(key, steps.slice(index)).key;
    if (calls(step, "message_finish_reasons") && has("gen_ai.output.messages")) return new Code("messageFinishReasons");
    if (step.do === "status" && step.when?.kinds?.includes(kinds[0]) && has(step.key)) {
      return declare("callerErrors", new PureCall("failOn", written(step.key), step.when.attributes?.[step.key]));
    }
    if (step.do !== "tokens" || !step.asProvider || !has(step.keys.input)) return [];
    const { input, output, cache, reasoning, sum, provider } = step.keys;
    const leaveOut = (part: "cache" | "reasoning", ...lists: (string | undefined)[][]) => {
      const words = [...byWord(step.providers)].filter(([, rule]) => rule[part] === "apart");
      const pattern = `^(${words.map(([word]) => escapeRegExp(word)).join("|")})(\\.|$)`;
      const keys = lists.map((list) => list.flatMap((key) => (key ? written(key) : [])));
      return declare(`${part}Apart`, new PureCall("leaveOut", ...keys, written(provider), pattern));
    };
    return [leaveOut("cache", [input, sum], cache), leaveOut("reasoning", [output], [reasoning])];
  });
  return converters.length > 0 ? converters : undefined;
}
