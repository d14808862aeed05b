import { compact } from "#common";
import type { Filling } from "#model";
import { dictionary, oneOrMore, refined, required, type Shape, struct } from "../format/shape.js";
import { condition, flag, id, number, regularExpression, scalar } from "../format/values.js";
import { toCondition } from "../resolve/values.js";

const filling = refined(
  struct({
    value: scalar,
    from: id,
    event: id,
    values: dictionary(scalar),
    divide_by: number,
    take: flag,
    from_name: regularExpression,
    when: condition,
  }),
  ({ divide_by, from_name, when, value, from, event, values, take }, place): Filling | undefined => {
    const sources = [value !== undefined, from !== undefined, from_name?.includes("(?<value>")].filter(Boolean);
    if (sources.length !== 1) {
      return place.report("wrong-value", 'Write one of: "value", "from", or "from_name" with a group `(?<value>…)`.');
    }
    const renamed = { divideBy: divide_by, fromName: from_name, when: when && toCondition(when) };
    return compact({ value, from, event, values, take, ...renamed });
  },
);

const keys = required(dictionary(id));
const oneKey = struct({ from: required(id) });

const OPTIONS: Record<string, Shape<object>> = {
  alias_keys: struct({ keys }),
  alias_units: struct({ prefix: required(id), units: required(dictionary(oneOrMore(id))) }),
  alias_values: dictionary(dictionary(id)),
  fill: dictionary(oneOrMore(filling)),
  json_fields: struct({ from: required(oneOrMore(id)), keys }),
  lift_events: struct({ event: required(id) }),
  messages_from_text: struct({ input: id, output: id }),
  model_name: oneKey,
  single_finish_reason: oneKey,
  split_signal: struct({ from: required(id), attributes: dictionary(scalar) }),
  token_totals: struct({ cache_read: id, cache_write: id, reasoning: id, total: id, sum: id, as_provider: flag }),
};

/** What a converter's `options` may say. */
export function optionsOf(converter: string): Shape<Record<string, unknown>> {
  return (OPTIONS[converter] ?? struct({})) as Shape<Record<string, unknown>>;
}
