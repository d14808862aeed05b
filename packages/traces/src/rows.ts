// A row is a list of whole numbers, packed seven bits to a byte, the top bit meaning that more follow.
// Most take one or two bytes, which is what lets ten million spans fit in memory.
import * as keys from "#conventions/constants";
import { ROLES, type Role } from "#model";
import { Column, hashText } from "#records";
import { asText, type Reading } from "./reading.js";
import { isModelCall, isRun, type PendingSpan } from "./span.js";
import { TOKEN_KINDS } from "./tokens.js";
import { readUsage } from "./usage.js";

const MORE = 128;
const DIGITS = MORE - 1;
const Flag = {
  failed: 1,
  step: 2,
  usage: 4,
  untimed: 8,
  streamed: 16,
  mayBeRunningTotal: 32,
  "partial-usage": 64,
  "total-disagrees": 128,
} as const;

const isDuration = (micros: number) => micros >= 0 && micros < Number.MAX_SAFE_INTEGER;

/** The rows of one chunk of the input. It can cross from a worker. */
export interface RowChunk {
  bytes: Uint8Array;
  /** Where each row starts in `bytes`. */
  offsets: Uint16Array | Uint32Array;
  /** For each model call with an id, its row in the chunk and then the id's low 32 bits. */
  calls: Uint32Array;
  /** Each distinct text once. Rows hold positions in this list. */
  texts: (string | undefined)[];
}

/** 0 only for no value. */
export function hashOf(value: unknown): number {
  const text = asText(value);
  return text ? hashText(text) >>> 0 || 1 : 0;
}

/** 48 bits, because a million calls would collide in 32. */
function callIdOf({ role, attributes }: Reading): number {
  const id = attributes[role === "tool" ? keys.ATTR_GEN_AI_TOOL_CALL_ID : keys.ATTR_GEN_AI_RESPONSE_ID];
  return typeof id === "string" && id !== "" ? hashOf(id) * 2 ** 16 + (hashText(id, 1) >>> 16) : 0;
}

function serviceTierOf({ attributes }: Reading): string | undefined {
  return asText(
    attributes[keys.ATTR_OPENAI_RESPONSE_SERVICE_TIER] ?? attributes[keys.ATTR_OPENAI_REQUEST_SERVICE_TIER],
  );
}

const SUBJECT_KEYS: Partial<Record<Role, string>> = {
  turn: keys.ATTR_GEN_AI_AGENT_NAME,
  workflow: keys.ATTR_GEN_AI_AGENT_NAME,
  tool: keys.ATTR_GEN_AI_TOOL_NAME,
  roll_up: keys.ATTR_AG2_USAGE_LABEL,
};

export class RowWriter {
  readonly #bytes = new Column(Uint8Array);
  readonly #offsets = new Column(Uint32Array);
  readonly #texts = new Map<string, number>();
  readonly #calls = new Column(Uint32Array);

  get length(): number {
    return this.#offsets.length;
  }

  add(reading: Reading, duration: number, labels: PendingSpan["labels"], hashes: PendingSpan["hashes"]): void {
    const { record, attributes, role } = reading;
    const { tokens, flaw } = readUsage(attributes, role, record.attributes) ?? {};
    const isStep = tokens || isRun(reading) || isModelCall(reading) || role === "tool" || role === "remote";
    const isTimed = isDuration(duration);
    const seconds = isModelCall(reading) && attributes[keys.ATTR_GEN_AI_RESPONSE_TIME_TO_FIRST_CHUNK];
    const isStreamed = typeof seconds === "number" && isDuration(seconds * 1e6);
    this.#offsets.push(this.#bytes.length);
    this.#number(labels.length);
    for (const label of labels) this.#text(label);
    this.#number(hashes.length);
    for (const hash of hashes) this.#number(hash);
    this.#number(ROLES.indexOf(role));
    this.#number(
      (record.status === "ERROR" ? Flag.failed : 0) |
        (isStep ? Flag.step : 0) |
        (tokens ? Flag.usage : 0) |
        (flaw ? Flag[flaw] : 0) |
        (isStreamed ? Flag.streamed : 0) |
        (reading.mayBeRunningTotal ? Flag.mayBeRunningTotal : 0) |
        (isTimed ? 0 : Flag.untimed),
    );
    if (isTimed) this.#number(Math.round(duration));
    if (!isStep) return;
    const subjectKey = SUBJECT_KEYS[role];
    this.#text(subjectKey && asText(attributes[subjectKey]));
    this.#text(record.scope?.name);
    const callId = callIdOf(reading);
    this.#number(callId);
    if (callId && isModelCall(reading)) {
      this.#calls.push(this.length - 1);
      this.#calls.push(callId);
    }
    this.#text(asText(attributes[keys.ATTR_GEN_AI_PROVIDER_NAME]));
    this.#text(asText(attributes[keys.ATTR_GEN_AI_REQUEST_MODEL]));
    this.#text(asText(attributes[keys.ATTR_GEN_AI_RESPONSE_MODEL]));
    if (tokens) this.#text(serviceTierOf(reading));
    if (isStreamed) this.#number(Math.round(seconds * 1e6));
    if (tokens) for (const kind of TOKEN_KINDS) this.#number(tokens[kind]);
  }

  /** Gives the rows, and starts again. */
  take(): RowChunk {
    const texts = [undefined, ...this.#texts.keys()];
    this.#texts.clear();
    const [bytes, offsets, calls] = [this.#bytes.take(), this.#offsets.take(), this.#calls.take()];
    return { bytes, offsets: bytes.length < 2 ** 16 ? new Uint16Array(offsets) : offsets, calls, texts };
  }

  #number(value: number): void {
    // Not `push`, whose one store serves every kind of array and is slow for it.
    for (let rest = value; ; rest = Math.floor(rest / MORE)) {
      const at = this.#bytes.extend(1);
      this.#bytes.values[at] = rest < MORE ? rest : MORE | (rest & DIGITS);
      if (rest < MORE) return;
    }
  }

  #text(text: string | undefined): void {
    const known = text === undefined ? 0 : this.#texts.get(text);
    this.#number(known ?? this.#texts.set(text as string, this.#texts.size + 1).size);
  }
}

/** Reads one row, in the order in which it was written. */
export class RowReader {
  readonly #chunk: RowChunk;
  #at: number;

  constructor(chunk: RowChunk, rowInChunk: number) {
    this.#chunk = chunk;
    this.#at = chunk.offsets[rowInChunk] as number;
  }

  /** The span on its own, with no relation to any other. */
  span(row: number, start: number): PendingSpan {
    const labels = new Array(this.#number());
    for (let at = 0; at < labels.length; at++) labels[at] = this.#text();
    const hashes = new Array(this.#number());
    for (let at = 0; at < hashes.length; at++) hashes[at] = this.#number();
    const role = ROLES[this.#number()] as Role;
    const flags = this.#number();
    const isStep = (flags & Flag.step) !== 0;
    return {
      row,
      role,
      start,
      duration: flags & Flag.untimed ? Number.NaN : this.#number(),
      failed: (flags & Flag.failed) !== 0,
      labels,
      hashes,
      isStep,
      subject: isStep ? this.#text() : undefined,
      library: isStep ? this.#text() : undefined,
      callId: isStep ? this.#number() : 0,
      provider: isStep ? this.#text() : undefined,
      requestModel: isStep ? this.#text() : undefined,
      responseModel: isStep ? this.#text() : undefined,
      serviceTier: flags & Flag.usage ? this.#text() : undefined,
      firstChunk: flags & Flag.streamed ? this.#number() : undefined,
      reported: flags & Flag.usage ? this.#tokens() : undefined,
      counted: undefined,
      doubt:
        flags < Flag["partial-usage"] ? undefined : flags & Flag["partial-usage"] ? "partial-usage" : "total-disagrees",
      mayBeRunningTotal: (flags & Flag.mayBeRunningTotal) !== 0,
      isRunningTotal: false,
      repeatOf: undefined,
      position: -1,
      parent: undefined,
      isOrphan: false,
      inCycle: false,
      repeatsId: false,
      isCopy: false,
      above: undefined,
      turn: undefined,
    };
  }

  #tokens(): PendingSpan["reported"] {
    const [input, output] = [this.#number(), this.#number()];
    return { input, output, cacheRead: this.#number(), cacheWrite: this.#number(), reasoning: this.#number() };
  }

  #number(): number {
    let value = 0;
    for (let scale = 1, byte = MORE; byte >= MORE; scale *= MORE) {
      byte = this.#chunk.bytes[this.#at++] as number;
      value += (byte & DIGITS) * scale;
    }
    return value;
  }

  #text(): string | undefined {
    return this.#chunk.texts[this.#number()];
  }
}
