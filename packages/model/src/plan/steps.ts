// A plan is plain data. The shims execute it, the Collector target prints it, and the builders' tables fold it.
import type { Condition, Model, Scalar, SignalSection, SpanKind, SpanType, ValueType } from "../definitions.js";
import type { Change } from "../history.js";
import type { Provider } from "../vocabulary.js";

export type Direction = "up" | "down";

/**
 * Some signals, refinements included, as they stand at one point in history. A span is matched `among` all types,
 * which for those known by their keys takes the `attributes` too.
 */
export type Reach = Model & { among: SpanType[] };

/** Spans that are named by their type's templates stay so: these are each type's templates after the step. */
export type Naming = Pick<Reach, "spans" | "among" | "attributes"> & { templates: Record<string, string[]> };

/** Where the value of a missing key comes from. */
export interface Filling {
  value?: Scalar;
  /** A key of the span, or of its last `event` of that name. */
  from?: string;
  event?: string;
  /** The values of `from` that count, each with what it means. */
  values?: Record<string, Scalar>;
  divideBy?: number;
  /** `from` is removed once the filled key agrees with it. */
  take?: boolean;
  /** A regular expression that the span's name must fit. Its group `value` gives the value. */
  fromName?: string;
  when?: Condition;
}

/** The keys of a span's token counts. */
export interface TokenKeys {
  provider: string;
  input: string;
  output: string;
  cache: string[];
  reasoning?: string | undefined;
  /** The provider's own total, which shows what was left out. */
  total?: string | undefined;
  /** The emitter's sum of input and output, which grows with the input. */
  sum?: string | undefined;
  /** The conventions' keys for the parts, where the emitter has its own. With them, a span was put right before. */
  twins: { cache: string[]; reasoning: string[] };
}

/** A URL, or a host with a port. It is one pattern so that the Collector, which has no WHATWG parser, reads the same. */
export const SERVER_URL = String.raw`^(?:(?<scheme>https?|wss?)://(?:[^/@]*@)?)?(?:(?<name>[\w.-]+)|\[(?<ipv6>[0-9a-fA-F:]+)\])(?::(?<port>[1-9][0-9]{0,4}))?(?:[/?#].*)?$`;

export const DEFAULT_PORTS: Record<string, number> = { http: 80, https: 443, ws: 80, wss: 443 };

export type Action =
  /**
   * `synonyms` are two spellings of one value. With `type`, text is first read as a value of that type. With
   * `template`, each key `<from>.<name>` moves.
   */
  | { do: "move"; from: string; to: string; synonyms: [Scalar, Scalar][]; type?: ValueType; template?: boolean }
  /** `merged` values stand for several on the other side, so they stay. */
  | { do: "map"; key: string; type: ValueType; values: [Scalar, Scalar][]; merged: Scalar[]; naming: Naming }
  /** Words in any letter case: the items of a list, or else the start of a qualified id such as `openai.chat`. */
  | { do: "respell"; key: string; words: [string, string][]; list: boolean }
  | { do: "cast"; key: string; from: ValueType; to: ValueType }
  /** Reads text as a value of its key's type. One word becomes a list of one. */
  | { do: "parse"; types: [key: string, type: ValueType][] }
  /** Parts a URL under `host` into the host and the port, and keeps it whole under `url`. */
  | { do: "address"; host: string; port: string; url: string }
  /** Gives the metrics in a namespace `unit`, where they have another spelling of it. */
  | { do: "unit"; prefix: string; unit: string; spellings: string[] }
  | ({ do: "fill"; key: string; type: ValueType } & Filling)
  /** Puts the parts into the input and output counts, or going down takes them out. */
  | { do: "tokens"; keys: TokenKeys; providers: Provider[]; asProvider: boolean; dialect: string | undefined }
  /** Turns the code under `key` into the span's failure and `error.type`, or takes that failure back. */
  | { do: "status"; key: string; failed: boolean }
  | { do: "kind"; kind: SpanKind }
  | { do: "name"; naming: Naming }
  /** `names` are those on the wire. The attributes in `split` stand in the older signal for the newer one's name. */
  | {
      do: "rename";
      section: SignalSection;
      from: string;
      to: string;
      names: [from: string, to: string];
      split?: Record<string, Scalar>;
    }
  /** A converter that is written in code. */
  | { do: "call"; converter: string; options: Record<string, unknown>; later: Change[] };

/** An action on the spans that pass `when`, or on the signals in `on`, or on attributes `anywhere`. */
export type Step = Action & { anywhere?: boolean; on?: Reach | undefined; when?: Condition | undefined };

export type StepOf<Name extends Action["do"]> = Extract<Step, { do: Name }>;

/** Some of the sources that telemetry may come from. Every part that is given must hold. */
export interface Sources {
  dialect?: string;
  /** Its version of this registry, by index, is at least `since` and less than `before`. */
  registry?: string;
  since?: number;
  before?: number;
  /** It has no stamp, so it may mix the names of several versions. */
  mixed?: boolean;
}

/** The owner of the changes that mend any emitter's slips. */
export const REPAIRS = "any emitter";

/** One change, crossed in one direction by telemetry from any one of `sources`. */
export interface Leg {
  change: Change;
  direction: Direction;
  /** The version or dialect that has the change, or `REPAIRS`. */
  owner: string;
  sources: Sources[];
  steps: Step[];
}

export type Plan = Leg[];
