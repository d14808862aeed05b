// `reconcileTokens` in OTTL, which has neither functions nor loops.
import { byWord, type Counting, type Direction, type StepOf } from "#model";
import { EVIDENCE } from "./detection.js";
import { all, any, attribute, isSet, isUnset, literal, matches, not, set, type Test } from "./ottl.js";
import { qualified } from "./words.js";

const cache = (name: string) => `span.cache["${name}"]`;
const [RULE, GAP, TO_INPUT, TO_OUTPUT] = [cache("rule"), cache("gap"), cache("to_input"), cache("to_output")];

export function tokenStatements(step: StepOf<"tokens">, direction: Direction, test: Test): string[] | undefined {
  const { keys, asProvider } = step;
  // Nothing would show that such a span was put right here, so `migrate` could add its parts once more.
  const leavesNoSign = keys.twins.cache.length < keys.cache.length || keys.twins.reasoning.length === 0;
  if (direction === "down" || (asProvider && leavesNoSign)) return undefined;
  const [input, output, provider] = [attribute(keys.input), attribute(keys.output), attribute(keys.provider)];
  const ruleIs = (part: string, counting: Counting) => matches(RULE, `${part} ${counting}`);
  const isApart = (part: string) => asProvider && ruleIs(part, "apart");
  const sum = (name: string, terms: string[], twins: string[]) => {
    const wasPutRight = all(`${EVIDENCE} != "stamp"`, any(...twins.map((key) => isSet(attribute(key)))));
    const adding = terms
      .map((key) => attribute(key))
      .map((term) => set(cache(name), `${cache(name)} + ${term}`, `IsInt(${term})`, test));
    return [set(cache(name), "0"), ...adding, ...(twins.length > 0 ? [set(cache(name), "0", wasPutRight)] : [])];
  };
  const exceeds = (part: string, whole: string) =>
    all(any(isUnset(whole), `${cache(part)} > ${whole}`), not(ruleIs(part, "included")));
  const likely = (amount: string, part: string, whole: string) => [
    set(amount, "0"),
    set(amount, cache(part), `${cache(part)} > 0`, any(isApart(part), exceeds(part, whole))),
  ];
  const add = (path: string, amount: string) => [
    set(path, `${path} + ${amount}`, `${amount} > 0`, `IsInt(${path})`),
    ...(asProvider ? [set(path, amount, `${amount} > 0`, isUnset(path))] : []),
  ];

  const byTotal = (total: string) => {
    const [otherInput, otherOutput, flips] = [cache("other_input"), cache("other_output"), cache("flips")];
    const other = (path: string, amount: string, part: string, whole: string) => [
      set(path, `${cache(part)} - ${amount}`),
      set(path, amount, exceeds(part, whole)),
    ];
    const fits = (a: string, b: string) => `${a} + ${b} == ${GAP}`;
    const unlisted = all(
      !!keys.reasoning && isUnset(attribute(keys.reasoning)),
      `${GAP} > 0`,
      `${GAP} != ${cache("cache")}`,
    );
    return {
      before: [
        set(GAP, "-1"),
        set(GAP, `${total} - ${input} - ${output}`, test, ...[total, input, output].map((path) => `IsInt(${path})`)),
        ...(asProvider ? [set(cache("reasoning"), GAP, unlisted, isApart("reasoning"))] : []),
      ],
      after: [
        ...other(otherInput, TO_INPUT, "cache", input),
        ...other(otherOutput, TO_OUTPUT, "reasoning", output),
        // The likeliest reading that fits is set last.
        set(flips, '"none"'),
        set(flips, '"input output"', fits(otherInput, otherOutput)),
        set(flips, '"input"', fits(otherInput, TO_OUTPUT)),
        set(flips, '"output"', fits(TO_INPUT, otherOutput)),
        set(flips, '"none"', fits(TO_INPUT, TO_OUTPUT)),
        set(TO_INPUT, otherInput, matches(flips, "input")),
        set(TO_OUTPUT, otherOutput, matches(flips, "output")),
      ],
    };
  };
  const { before = [], after = [] } = keys.total ? byTotal(attribute(keys.total)) : {};
  const rules = [...byWord(step.providers)].map(([word, rule]): [string, string] => [
    word,
    `cache ${rule.cache ?? "unknown"}, reasoning ${rule.reasoning ?? "unknown"}`,
  ]);
  const hasParts = any(
    `${cache("cache")} > 0`,
    `${cache("reasoning")} > 0`,
    !!keys.total && isSet(attribute(keys.total)),
  );
  const total = keys.sum && attribute(keys.sum);
  return [
    ...sum("cache", keys.cache, keys.twins.cache),
    ...sum("reasoning", keys.reasoning ? [keys.reasoning] : [], keys.reasoning ? keys.twins.reasoning : []),
    set(RULE, '""'),
    ...qualified(rules).map(([rule, pattern]) => set(RULE, literal(rule), hasParts, matches(provider, pattern))),
    ...before,
    ...likely(TO_INPUT, "cache", input),
    ...likely(TO_OUTPUT, "reasoning", output),
    ...after,
    ...add(input, TO_INPUT),
    ...add(output, TO_OUTPUT),
    ...(total ? [set(total, `${total} + ${TO_INPUT}`, `IsInt(${total})`)] : []),
  ];
}
