// The shims' converters, as far as OTTL can say them. A test holds the two to the same results.
import { aliasesIn, byWord, type Change, FINISH_REASONS, PROVIDERS, type Word } from "#model";
import type { Crossing, Statements } from "./changes.js";
import { EVIDENCE, NOTES } from "./detection.js";
import {
  all,
  alternatives,
  any,
  attribute,
  fromText,
  holds,
  isSet,
  isUnset,
  literal,
  mapItems,
  matches,
  move,
  not,
  oneOf,
  removeIfHeld,
  set,
} from "./ottl.js";

const namesOf = (words: Word[]) => new Map([...byWord(words)].map(([word, { name }]) => [word, name]));
const [PROVIDER_NAMES, FINISH_REASON_NAMES] = [namesOf(PROVIDERS), namesOf(FINISH_REASONS)];
const INCLUDE_CACHE = PROVIDERS.flatMap(({ name, cache }) => (cache === "included" ? name : []));
const LEAVE_OUT_CACHE = PROVIDERS.flatMap(({ name, cache }) => (cache === "apart" ? name : []));
const LEAVE_OUT_REASONING = PROVIDERS.flatMap(({ name, reasoning }) => (reasoning === "apart" ? name : []));
const PROVIDER = attribute("gen_ai.provider.name");
const INPUT_TOKENS = attribute("gen_ai.usage.input_tokens");
const OUTPUT_TOKENS = attribute("gen_ai.usage.output_tokens");
const CACHE_KEYS = ["gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_creation.input_tokens"];
const CACHED = 'span.cache["cached"]';
const ERROR_TYPE = attribute("error.type");
const FAILED = holds({ status: "error" });

type Converter = Partial<
  Record<Crossing["direction"], (options: Record<string, unknown>, crossing: Crossing) => Statements>
>;

/** Each conventional value with the words that mean it. */
function byMeaning(words: Iterable<[string, string]>): [value: string, words: string[]][] {
  const groups = new Map<string, string[]>();
  for (const [word, value] of words) groups.set(value, [...(groups.get(value) ?? []), word]);
  return [...groups];
}

/** A provider's name may be qualified, as in `openai.chat`. */
function providerPattern(words: string[]): string {
  return `(?i)^${alternatives(words)}(\\.|$)`;
}

function providerIs(providers: readonly string[]): string {
  const words = [...PROVIDER_NAMES].filter(([, value]) => providers.includes(value)).map(([word]) => word);
  // `azure` alone means OpenAI's models there, but it also begins the name of another provider.
  return all(matches(PROVIDER, providerPattern(words)), `${PROVIDER} != "azure.ai.inference"`);
}

function providerNames(): Statements {
  const given = 'span.cache["provider"]';
  // The longest word that fits decides, so it comes last.
  const groups = [1, 2, 3].flatMap((length) =>
    byMeaning([...PROVIDER_NAMES].filter(([word]) => word.split(".").length === length)),
  );
  const known = byMeaning(PROVIDER_NAMES).map(([value]) => (value === "mistral" ? "mistral_ai" : value));
  const naming = groups.map(([value, words]) =>
    // The dialects are based on 1.41, which had the older spelling.
    set(
      PROVIDER,
      literal(value === "mistral" ? "mistral_ai" : value),
      isSet(given),
      matches(given, providerPattern(words)),
    ),
  );
  const isUnusual = all(`IsString(${PROVIDER})`, not(matches(PROVIDER, `^${alternatives(known)}$`)));
  return { span: [set(given, PROVIDER, isUnusual), ...naming] };
}

function finishReasons(): Statements {
  const path = attribute("gen_ai.response.finish_reasons");
  const patterns = byMeaning(FINISH_REASON_NAMES).map(([value, words]): [string, string] => [
    `(?i)${alternatives(words)}`,
    value,
  ]);
  const wrapping = set(path, `[${path}]`, `IsString(${path})`, not(`HasPrefix(${path}, "[")`));
  return { span: [...fromText(path, "string[]"), wrapping, ...mapItems(path, "span", patterns)] };
}

function sumInto(total: string, keys: string[]): string[] {
  const terms = keys.map((key) => attribute(key));
  return [set(total, "0"), ...terms.map((term) => set(total, `${total} + ${term}`, `IsInt(${term})`))];
}

function add(path: string, amount: string, test: string): string[] {
  return [set(path, `${path} + ${amount}`, `IsInt(${path})`, test), set(path, amount, isUnset(path), test)];
}

function provesCacheLeftOut(): string {
  return all(any(isUnset(INPUT_TOKENS), `${CACHED} > ${INPUT_TOKENS}`), not(providerIs(INCLUDE_CACHE)));
}

function cachedTokens(): Statements {
  const adding = set(
    INPUT_TOKENS,
    `${INPUT_TOKENS} + ${CACHED}`,
    `${CACHED} > 0`,
    `IsInt(${INPUT_TOKENS})`,
    provesCacheLeftOut(),
  );
  return { span: [...sumInto(CACHED, CACHE_KEYS), adding] };
}

/** Unless a stamp says that the totals are AG2's, the conventions' keys beside AG2's mean that they were corrected. */
function wasPutRight(keys: string[]): string {
  return all(`${EVIDENCE} != "stamp"`, any(...keys.map((key) => isSet(attribute(key)))));
}

function ag2TokenTotals(): Statements {
  const total = attribute("ag2.usage.total_tokens");
  const reasoning = attribute("gen_ai.usage.thinking_tokens");
  const isCounted = any(wasPutRight(CACHE_KEYS), not(any(providerIs(LEAVE_OUT_CACHE), provesCacheLeftOut())));
  const lacksReasoning = all(
    `IsInt(${reasoning})`,
    `${reasoning} > 0`,
    not(wasPutRight(["gen_ai.usage.reasoning.output_tokens"])),
    providerIs(LEAVE_OUT_REASONING),
  );
  return {
    span: [
      ...sumInto(CACHED, ["gen_ai.usage.cache_read_input_tokens", "gen_ai.usage.cache_creation_input_tokens"]),
      set(CACHED, "0", `${CACHED} > 0`, isCounted),
      ...add(INPUT_TOKENS, CACHED, `${CACHED} > 0`),
      set(total, `${total} + ${CACHED}`, `IsInt(${total})`),
      ...add(OUTPUT_TOKENS, reasoning, lacksReasoning),
    ],
  };
}

function errorType(): Statements {
  const [thrown, noted] = [attribute("exception.type", "spanevent"), attribute(`${NOTES}exception`)];
  return {
    spanevent: [set(noted, thrown, 'spanevent.name == "exception"', `IsString(${thrown})`)],
    span: [set(ERROR_TYPE, noted, isSet(noted), `${noted} != ""`, isUnset(ERROR_TYPE), FAILED)],
  };
}

const RESPONSE_FORMAT = "gen_ai.openai.request.response_format";
const OUTPUT_TYPE = "gen_ai.output.type";

/** Like a move, for the values that have an equal under the other key. */
function translate(from: string, values: string[], to: string, value: string, test?: string): string[] {
  const applies = all(oneOf(attribute(from), values), test);
  return [
    set(attribute(to), literal(value), applies, isUnset(attribute(to))),
    removeIfHeld(from, to, {
      test: all(applies, oneOf(attribute(to), [value])),
      synonyms: values.map((word) => [word, value]),
    }),
  ];
}

const responseFormat: Converter = {
  up: () => ({
    span: [
      ...translate(RESPONSE_FORMAT, ["text"], OUTPUT_TYPE, "text"),
      ...translate(RESPONSE_FORMAT, ["json_object", "json_schema"], OUTPUT_TYPE, "json"),
    ],
  }),
  down: () => ({
    span: translate(OUTPUT_TYPE, ["text"], RESPONSE_FORMAT, "text", oneOf(attribute("gen_ai.system"), ["openai"])),
  }),
};

function operationFromName(): Statements {
  const operation = attribute("gen_ai.operation.name");
  return { span: [set(operation, '"execute_tool"', isUnset(operation), matches("span.name", "^execute_tool( |$)"))] };
}

function toolNameFromName(): Statements {
  const [tool, isNamed] = [attribute("gen_ai.tool.name"), matches("span.name", "^execute_tool \\s*\\S")];
  return { span: [set(tool, 'Trim(TrimPrefix(span.name, "execute_tool"), " ")', isUnset(tool), isNamed)] };
}

const STATUS_CODE_KEY = "rpc.status_code";
const STATUS_CODE = attribute(STATUS_CODE_KEY);
const IS_CALLER_ERROR = all(
  holds({ present: ["mcp.method.name"], kinds: ["server"] }),
  oneOf(STATUS_CODE, ["-32700", "-32600", "-32601", "-32602", "-32002"]),
);

const mcpCallerErrors: Converter = {
  up() {
    const excused = 'span.cache["excused"]';
    return {
      span: [
        set(excused, "true", IS_CALLER_ERROR, FAILED, `${ERROR_TYPE} == ${STATUS_CODE}`),
        set("span.status.code", "STATUS_CODE_UNSET", isSet(excused)),
        removeIfHeld("error.type", STATUS_CODE_KEY, { test: isSet(excused) }),
      ],
    };
  },
  down() {
    const applies = all(IS_CALLER_ERROR, "span.status.code == STATUS_CODE_UNSET");
    return {
      span: [
        set(ERROR_TYPE, STATUS_CODE, applies, isUnset(ERROR_TYPE)),
        set("span.status.code", "STATUS_CODE_ERROR", applies),
      ],
    };
  },
};

function aliasKeys(options: Record<string, unknown>, crossing: Crossing): Statements {
  const typeOf = (key: string) => crossing.after().attributes.find(({ id }) => id === key)?.type;
  return {
    span: aliasesIn(options).flatMap(([from, to]) => [...fromText(attribute(from), typeOf(to)), ...move(from, to)]),
  };
}

const nothing = (): Statements => ({});

/** A direction that is missing cannot be said in OTTL. */
const CONVERTERS = new Map<string, Converter>([
  ["ag2_token_totals", { up: ag2TokenTotals }],
  ["alias_keys", { up: aliasKeys, down: nothing }],
  ["cached_tokens", { up: cachedTokens, down: nothing }],
  ["content_events", { down: nothing }],
  ["error_type", { up: errorType }],
  ["finish_reasons", { up: finishReasons }],
  ["mcp_caller_errors", mcpCallerErrors],
  ["message_events", { down: nothing }],
  ["operation_from_name", { up: operationFromName, down: nothing }],
  ["provider_names", { up: providerNames }],
  ["response_format", responseFormat],
  ["tool_name_from_name", { up: toolNameFromName, down: nothing }],
]);

export function converterStatements(
  { converter, on, options = {} }: Extract<Change, { op: "convert" }>,
  crossing: Crossing,
): Statements | undefined {
  return on ? undefined : CONVERTERS.get(converter)?.[crossing.direction]?.(options, crossing);
}

/** The test that a span needs nothing of a converter that OTTL cannot say, if there is a way to tell. */
export function doesWithout(converter: string): string {
  return converter === "openai_messages"
    ? holds({ absent: ["gen_ai.input.messages", "gen_ai.output.messages"] })
    : "false";
}
