import { ATTR_AG2_SPAN_TYPE, ATTR_MCP_METHOD_NAME, ATTR_MCP_RESOURCE_URI } from "#conventions/constants";
import {
  compileCondition,
  compileRole,
  createNamer,
  type Deviation,
  lineage,
  namePattern,
  type Role,
  type SpanTest,
  type SpanType,
} from "#model";
import type { SpanRecord } from "#records/core";
import type { Edition } from "../edition.js";
import { either, type Fault, quote } from "../findings.js";
import { AttributeRules } from "./attributes.js";
import { EventRules } from "./events.js";
import { UsageRules } from "./gen-ai.js";
import { LinkRules } from "./links.js";
import { createFailureCheck } from "./status.js";
import { createMarkerCheck, createUntypedCheck } from "./untyped.js";

type SpanCheck = (record: SpanRecord) => Fault | undefined;

/** The conventions let users opt in to this name. Builders never write it, so it is not among the templates. */
const MCP_NAME_BY_URI = `{${ATTR_MCP_METHOD_NAME}} {${ATTR_MCP_RESOURCE_URI}}`;

/** All the rules for the spans of one type in one edition, or for its spans with no type. Compiled on first sight. */
export class TypeRules {
  readonly edition: Edition;
  readonly type: SpanType | undefined;
  readonly lineage: string[];
  /** Whether the type's `match` holds, if it has one. */
  readonly matches: SpanTest;
  readonly roleOf: (span: SpanRecord) => Role;
  readonly attributes: AttributeRules;
  readonly events: EventRules | undefined;
  readonly links: LinkRules | undefined;
  readonly usage: UsageRules | undefined;
  /** The dialect's known deviations on this type, each with its condition. */
  readonly deviations: { deviation: Deviation; applies: SpanTest }[];
  /** They check what the span says that it is: its type, name, kind and status. */
  readonly identityChecks: SpanCheck[];

  constructor(edition: Edition, type: SpanType | undefined) {
    const { spans } = edition.model;
    this.edition = edition;
    this.type = type;
    this.lineage = type ? lineage(spans, type.id) : [];
    this.matches = type?.match ? compileCondition(type.match) : () => false;
    this.roleOf = compileRole(type);
    this.attributes = new AttributeRules(edition, type);
    this.events = type && new EventRules(edition, type, spans.find(({ id }) => id === this.lineage.at(-1)) ?? type);
    this.links = type && new LinkRules(edition, type);
    const usage = type && new UsageRules(edition, type);
    const rollsUp = type?.role === "turn" || type?.role === "workflow";
    this.usage = rollsUp || type?.attributes.some(({ key }) => key === usage?.inputKey) ? usage : undefined;
    this.deviations = (edition.dialect?.deviations ?? [])
      .filter((deviation) => deviation.spans?.some((id) => this.lineage.includes(id)) ?? true)
      .map((deviation) => ({ deviation, applies: compileCondition(deviation.when ?? {}) }));
    this.identityChecks = type
      ? [createNameCheck, createKindCheck, createAg2TypeCheck, createFailureCheck].map((create) =>
          create(type, edition),
        )
      : [createUntypedCheck(edition)];
  }
}

function createKindCheck(type: SpanType, edition: Edition): SpanCheck {
  // A later span type passes through a shim, so it keeps its own kind whatever that of the type it refines was.
  // Libraries also take up a later kind long before they change their schema URL.
  const mayBeNewer = edition.laterSpanTypes.has(type.id) || edition.mayBeNewer || edition.source.by === "schema-url";
  const newest = mayBeNewer ? newestOf(type, edition) : undefined;
  const kinds = [...new Set([...(newest?.kinds ?? []), ...type.kinds])].map((kind) => kind.toUpperCase());
  const accepted = kinds[0] === "INTERNAL" ? [...kinds, "UNSPECIFIED"] : kinds;
  const wrongKind: Fault = { code: "span-kind", about: "kind", message: `The kind should be ${either(kinds)}.` };
  return ({ kind }) => (accepted.includes(kind) ? undefined : wrongKind);
}

function createAg2TypeCheck(type: SpanType, edition: Edition): SpanCheck {
  if (type.match?.attributes?.[ATTR_AG2_SPAN_TYPE]) return () => undefined;
  const check = createMarkerCheck(ATTR_AG2_SPAN_TYPE, type, edition);
  return ({ attributes: { [ATTR_AG2_SPAN_TYPE]: marker } }) => (marker === undefined ? undefined : check(marker));
}

function newestOf({ id }: SpanType, { conventions }: Edition): SpanType | undefined {
  return conventions.model.spans.find((type) => type.id === id);
}

/** The span's own name is never quoted: a wrong one may hold a prompt, and would differ from span to span. */
function createNameCheck(type: SpanType, edition: Edition): SpanCheck {
  const { names, match } = type;
  if (names.length === 0) return () => undefined;
  const namer = createNamer(names);
  const newest = edition.mayBeNewer ? newestOf(type, edition) : undefined;
  const otherNamers = [newest?.names ?? [], [MCP_NAME_BY_URI]].map(createNamer);
  const patterns = names.map((template) => namePattern(template, match));
  const message = `The name should be ${names.map(quote).join(", or else ")}.`;
  const fault: Fault = { code: "span-name", about: "name", message };
  return ({ name, attributes }) => {
    const expected = namer(attributes);
    const fits = expected === undefined ? patterns.some((pattern) => pattern?.test(name) ?? true) : name === expected;
    return fits || otherNamers.some((other) => other(attributes) === name) ? undefined : fault;
  };
}
