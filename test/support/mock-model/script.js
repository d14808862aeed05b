// What the mock model says, whatever the provider's format.

/** In every prompt, argument, result and error, so that a leak can be found by search. */
export const MARK = "CANARY";
export const ANSWER = `It is sunny in ${MARK} today`;
export const RESPONSE_MODEL = "mock-model-2026";

export const OPENAI_USAGE = { input: 120, output: 20, cacheRead: 100, cacheWrite: 0, reasoning: 5 };
export const ANTHROPIC_USAGE = { input: 150, output: 20, cacheRead: 100, cacheWrite: 30, reasoning: 0 };
export const EMBEDDINGS_USAGE = { input: 8, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 };

/** By scenario, what a call uses beyond its plain input and output. */
const EXTRAS = { plain: {}, cached: { cacheRead: 100, cacheWrite: 10 }, reasoning: { reasoning: 15 } };

/** What a call is billed. `counts` names the parts that the API can state. */
export function usageIn(scenario, { usage, counts }) {
  if (!EXTRAS[scenario]) return usage;
  const extras = Object.entries(EXTRAS[scenario]).filter(([name]) => counts.includes(name));
  return { ...usage, cacheRead: 0, cacheWrite: 0, reasoning: 0, ...Object.fromEntries(extras) };
}

let serial = 0;
export const newId = (prefix) => `${prefix}_${++serial}`;

/** Cuts text into the pieces in which it is streamed. */
export const pieces = (text) => text.match(/.{1,4}/gs);

/** `{ text }` or `{ calls }`, given the names of the tools on offer and whether the history has a tool's result. */
export function decide(scenario, { tools, hasToolResult }) {
  const call = (name, args = { city: MARK }) => ({ id: newId("call"), name, args });
  const handOff = tools.find((name) => /^(transfer_to|ask)_/.test(name));
  if (!hasToolResult && tools.length > 0) {
    if (scenario === "tool") return { calls: [call(tools[0])] };
    if (scenario === "parallel") return { calls: [call(tools[0]), call(tools.at(-1))] };
    if (scenario === "handoff" && handOff) return { calls: [call(handOff)] };
  }
  return { text: ANSWER, calls: [], searched: scenario === "hosted" };
}
