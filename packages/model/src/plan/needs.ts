import type { Step } from "./steps.js";

/**
 * The keys of which a record must have one, on itself or an event or link, for a step to do anything. One that ends in
 * a dot stands for all that start so.
 */
export function keysNeeded(step: Step): string[] | undefined {
  const { attributes = {}, present = [] } = step.when ?? {};
  const [tested] = [...Object.keys(attributes), ...present];
  const otherwise = tested === undefined ? undefined : [tested];
  switch (step.do) {
    case "move":
      return [step.template ? `${step.from}.` : step.from];
    case "map":
    case "respell":
    case "cast":
    case "status":
      return [step.key];
    case "address":
      return [step.host];
    case "fill":
      return step.from === undefined ? otherwise : [step.from];
    case "tokens":
      return [...step.keys.cache, step.keys.reasoning, step.keys.total].filter((key) => key !== undefined);
    case "parse":
      return step.types.map(([key]) => key);
    default:
      return otherwise;
  }
}
