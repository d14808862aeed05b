// The named converters. Keys are spelt as in the converter's own version, so they must not follow the newest model.

import type { Condition, Scalar, SignalSection } from "../definitions.js";
import type { ChangeOf } from "../history.js";
import { narrow } from "../matcher.js";
import { aliasesIn, allChanges } from "../renamings.js";
import { GEN_AI } from "../selection.js";
import { byWord, vocabularyOf, type Word } from "../vocabulary.js";
import type { Crossing } from "./crossing.js";
import type { Direction, Filling, Step } from "./steps.js";

type Conversion = (change: ChangeOf<"convert">, at: Crossing) => Step[];

/** JSON-RPC's codes for a request that was at fault, and MCP's for a resource that is not there. */
export const MCP_CALLER_ERRORS = ["-32700", "-32600", "-32601", "-32602", "-32002"];

const PROVIDER = "gen_ai.provider.name";
const RESPONSE_FORMAT = "gen_ai.openai.request.response_format";
const OUTPUT_TYPE = "gen_ai.output.type";
const CACHE_READ = "gen_ai.usage.cache_read.input_tokens";
const CACHE_WRITE = "gen_ai.usage.cache_creation.input_tokens";
const REASONING = "gen_ai.usage.reasoning.output_tokens";

function fill(key: string, filling: Filling): Conversion {
  return (_, at) => [{ do: "fill", key, type: at.typeOf(key), ...filling }];
}

function respell(key: string, entries: Word[], list: boolean, { ahead }: Crossing): Step[] {
  const maps = ahead.after.flatMap((change) => (change.op === "map_values" && change.key === key ? change.values : []));
  const asThen = (name: string) => maps.reduceRight((word, [old, next]) => (next === word ? `${old}` : word), name);
  return [{ do: "respell", key, list, words: [...byWord(entries)].map(([word, { name }]) => [word, asThen(name)]) }];
}

const tokenTotals: Conversion = ({ options = {} }, { conventions, dialect }) => {
  const given = options as Partial<Record<string, string>>;
  const { cache_read = CACHE_READ, cache_write = CACHE_WRITE, reasoning, total, sum } = given;
  const cache = [cache_read, cache_write];
  const twins = {
    cache: [CACHE_READ, CACHE_WRITE].filter((key) => !cache.includes(key)),
    reasoning: reasoning === REASONING ? [] : [REASONING],
  };
  const [input, output] = ["gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens"];
  const keys = { provider: PROVIDER, input, output, cache, reasoning, total, sum, twins };
  const { providers } = vocabularyOf(conventions);
  return [{ do: "tokens", keys, providers, asProvider: options.as_provider === true, dialect }];
};

const mcpCallerErrors: Conversion = (_, { direction }) => {
  const key = "rpc.status_code";
  const when: Condition = { attributes: { [key]: MCP_CALLER_ERRORS }, present: ["mcp.method.name"], kinds: ["server"] };
  return [{ do: "status", key, failed: direction === "down", when }];
};

/** Each new signal is named after a span type, and takes those records of the old one that have that type's operation. */
const splitSignal: Conversion = ({ on = {}, options = {} }, at) => {
  const { from: old, attributes: split = {} } = options as { from: string; attributes?: Record<string, Scalar> };
  const marks = Object.fromEntries(Object.entries(split).map(([key, value]) => [key, [value]]));
  return (Object.entries(on) as [SignalSection, string[]][]).flatMap(([section, ids]) =>
    ids.flatMap((id): Step[] => {
      const names = at.oriented(old, id);
      const step: Step = { do: "rename", section, from: names[0], to: names[1], names, split };
      if (at.direction === "down") return [step];
      const operation = at.after().spans.find((type) => id.startsWith(`${type.id}.`))?.match?.attributes;
      return operation ? [{ ...step, when: { attributes: { ...operation, ...marks } } }] : [];
    }),
  );
};

const typedValues: Conversion = (_, { conventions }) => {
  const typed = conventions.model.attributes.filter(
    ({ registry, type }) => registry === GEN_AI && type !== "string" && type !== "any",
  );
  const types = new Map(typed.map(({ id, type }) => [id, type]));
  for (const change of allChanges(conventions).toReversed()) {
    const type = change.op === "rename" && types.get(change.to);
    if (type) types.set(change.from, type);
  }
  return [{ do: "parse", types: [...types] }];
};

/** Those that steps can say, and so the Collector too. Without a direction, the form that the span has stays. */
const DECLARED: Record<string, Partial<Record<Direction, Conversion>>> = {
  alias_keys: {
    up: ({ options }, at) =>
      aliasesIn(options).map(([from, to]) => ({ do: "move", from, to, synonyms: [], type: at.typeOf(to) })),
  },
  alias_values: {
    up: ({ options = {} }) =>
      Object.entries(options).map(([key, words]) => ({
        do: "respell",
        key,
        list: false,
        words: Object.entries(words as object),
      })),
  },
  alias_units: {
    up: ({ options }) => {
      const { prefix, units } = options as { prefix: string; units: Record<string, string[]> };
      return Object.entries(units).map(([unit, spellings]) => ({ do: "unit", prefix, unit, spellings }));
    },
  },
  typed_values: { up: typedValues },
  server_address: { up: () => [{ do: "address", host: "server.address", port: "server.port", url: "url.full" }] },
  fill: {
    up: (change, at) =>
      Object.entries(change.options as Record<string, Filling[]>).flatMap(([key, fillings]) =>
        fillings.flatMap((filling) => fill(key, filling)(change, at)),
      ),
  },
  provider_names: { up: (_, at) => respell(PROVIDER, vocabularyOf(at.conventions).providers, false, at) },
  finish_reasons: {
    up: (_, at) => respell("gen_ai.response.finish_reasons", vocabularyOf(at.conventions).finishReasons, true, at),
  },
  cached_tokens: { up: tokenTotals },
  token_totals: { up: tokenTotals, down: tokenTotals },
  error_type: { up: fill("error.type", { from: "exception.type", event: "exception", when: { status: "error" } }) },
  operation_from_name: { up: fill("gen_ai.operation.name", { value: "execute_tool", fromName: "^execute_tool( |$)" }) },
  tool_name_from_name: { up: fill("gen_ai.tool.name", { fromName: String.raw`^execute_tool \s*(?<value>[\s\S]*\S)` }) },
  response_format: {
    up: fill(OUTPUT_TYPE, {
      from: RESPONSE_FORMAT,
      values: { text: "text", json_object: "json", json_schema: "json" },
      take: true,
    }),
    // `json` stands for two older values, and the other types have none.
    down: fill(RESPONSE_FORMAT, {
      from: OUTPUT_TYPE,
      values: { text: "text" },
      take: true,
      when: { attributes: { "gen_ai.system": ["openai"] } },
    }),
  },
  mcp_caller_errors: { up: mcpCallerErrors, down: mcpCallerErrors },
  split_signal: { up: splitSignal, down: splitSignal },
};

/** The converters that the shims have in code, and the directions that each goes in. */
export const CODED = {
  content_events: "up",
  conventional_names: "up",
  json_fields: "up",
  langfuse_metadata: "up",
  lift_events: "up",
  message_events: "up",
  message_finish_reasons: "both",
  messages_from_text: "up",
  model_name: "up",
  openai_messages: "both",
  openinference_agent: "up",
  openinference_messages: "up",
  openllmetry_messages: "up",
  openllmetry_finish_reasons: "up",
  required_finish_reasons: "up",
  single_finish_reason: "up",
  structured_values: "both",
  system_instructions: "up",
  tool_definitions: "up",
  tool_responses: "up",
  vercel_messages: "up",
} as const;

export const CONVERTER_NAMES = /* @__PURE__ */ Object.keys({ ...DECLARED, ...CODED }).sort();

export function converterSteps(change: ChangeOf<"convert">, at: Crossing): Step[] {
  const { converter, options = {}, on, when } = change;
  const goes = at.direction === "up" || CODED[converter as keyof typeof CODED] === "both";
  const call: Conversion = () => (goes ? [{ do: "call", converter, options, later: at.ahead.after }] : []);
  const steps = (Object.hasOwn(DECLARED, converter) ? DECLARED[converter]?.[at.direction] : call)?.(change, at) ?? [];
  return steps.map((step) =>
    step.do === "rename"
      ? step
      : { ...step, on: on && at.reach(on), when: when && step.when ? narrow(when, step.when) : (when ?? step.when) },
  );
}
