import * as constants from "#conventions/constants";
import type { Deviation, LinkUse } from "#model";
import { type Format, hashText } from "#records";
import type { SpanRecord } from "#records/core";
import { isRelationRule } from "../catalogue/index.js";
import type { Role } from "../span/gen-ai.js";
import type { TypeRules } from "../span/type-rules.js";

/** What many spans have in common, so that the index needs only one small number for each of them. */
export interface Profile {
  /** Absent for another library's span. */
  version?: string;
  /** The span's type, then what that refines. Empty if it has none. */
  lineage: string[];
  role: Role;
  parents?: string[];
  /** Types that its emitter never puts above it, though the registry leaves its parent open. */
  neverUnder?: string[];
  links: LinkProfile[];
  /** The parent is in another process. */
  remoteParent: boolean;
  /** The file is of a sort that would not hold the parent. */
  mayLackParent: boolean;
  /** Its ids or fields have been reported as invalid, which explains any gap around it. */
  damaged: boolean;
  deviations: Deviation[];
}

export interface LinkProfile extends Pick<LinkUse, "name" | "targets"> {
  agreement?: Agreement;
}

/** Keys on which the two ends of a link must agree. */
export interface Agreement {
  /** The same in every version. */
  id: number;
  keys: string[];
}

const HUB_TYPES: string[] = [
  constants.SPAN_AG2_NETWORK_ENVELOPE,
  constants.SPAN_AG2_NETWORK_CHANNEL,
  constants.SPAN_AG2_NETWORK_TASK,
  constants.SPAN_AG2_AGENT_LIFETIME,
  constants.SPAN_AG2_AGENT_EVENT,
];

const AG2_PYTHON = "ag2-python";

/** Python AG2 never makes these spans current, so only a span that declares one as its parent is below it. */
const NEVER_CURRENT_IN_AG2: string[] = [
  constants.SPAN_AG2_NETWORK_CHANNEL,
  constants.SPAN_AG2_NETWORK_TASK,
  constants.SPAN_AG2_AGENT_LIFETIME,
  constants.SPAN_AG2_AGENT_EVENT,
  constants.SPAN_AG2_USAGE,
];

function impossibleParents({ edition, type }: TypeRules): string[] | undefined {
  const isPythonAg2 = edition.source.by === "dialect" && edition.dialect?.name === AG2_PYTHON;
  if (!isPythonAg2 || !type) return undefined;
  // It runs a tool only after the model call that asked for it has ended.
  return type.id === constants.SPAN_AG2_TOOL ? [...NEVER_CURRENT_IN_AG2, constants.SPAN_AG2_LLM] : NEVER_CURRENT_IN_AG2;
}

/** What `parents` calls having none. */
export const ROOT_TYPE = "root";

const REMOTENESS_KNOWN = 0x100;
const REMOTE = 0x200;

export const isRemote = (flags = 0): boolean => (flags & REMOTE) !== 0;

/** Where the flags are lost, the kind still tells: these two start from another process's context. */
function hasRemoteParent({ flags = 0, kind }: SpanRecord): boolean {
  return isRemote(flags) || ((flags & REMOTENESS_KNOWN) === 0 && (kind === "SERVER" || kind === "CONSUMER"));
}

/** Describes the spans of one type, or other libraries' spans, for the rules between spans. */
export class Profiler {
  readonly links: LinkProfile[];
  /** By link: its targets are spans that Python AG2's mirror holds. */
  readonly linksStayInHub: boolean[];
  /** The agreements of the links that may point at this type. */
  readonly anchors: Agreement[];
  readonly #rules: TypeRules | undefined;
  readonly #deviations: TypeRules["deviations"];
  readonly #isHubType: boolean;
  readonly #variants = new Map<number, string>();

  constructor(rules?: TypeRules) {
    this.#rules = rules;
    this.#deviations = rules?.deviations.filter(({ deviation }) => isRelationRule(deviation.rule)) ?? [];
    this.#isHubType = rules?.lineage.some((id) => HUB_TYPES.includes(id)) ?? false;
    const agreementOf = ({ agreesOn: keys }: LinkUse): Agreement | undefined =>
      keys?.length ? { id: hashText(keys.map((key) => rules?.edition.namesOf(key)[0]).join()), keys } : undefined;
    this.links =
      rules?.links?.uses.map((use) => ({ name: use.name, targets: use.targets, agreement: agreementOf(use) })) ?? [];
    this.linksStayInHub = this.links.map(
      ({ targets }) => targets.length > 0 && targets.every((id) => HUB_TYPES.includes(id)),
    );
    const incoming = (rules?.edition.model.spans ?? [])
      .flatMap(({ links }) => links)
      .filter(({ targets }) => targets.length === 0 || targets.some((id) => rules?.lineage.includes(id)));
    this.anchors = [
      ...new Map(incoming.flatMap((use) => agreementOf(use) ?? []).map((found) => [found.id, found])).values(),
    ];
  }

  /** Python AG2's mirror holds hub spans only, and no resource. */
  isFromHubMirror(record: SpanRecord, format: Format): boolean {
    return this.#isHubType && format === "mirror" && record.resource === undefined;
  }

  /** As JSON, which is the same text for the same profile in every thread. */
  profileOf(record: SpanRecord, fromHubMirror: boolean, damaged: boolean): string {
    const remoteParent = hasRemoteParent(record);
    let variant = Number(remoteParent) * 4 + Number(fromHubMirror) * 2 + Number(damaged);
    for (const { applies } of this.#deviations) variant = variant * 2 + Number(applies(record));
    let text = this.#variants.get(variant);
    if (text === undefined) {
      const rules = this.#rules;
      const parents = rules?.type?.parents;
      const profile: Profile = {
        version: rules?.edition.source.label,
        lineage: rules?.lineage ?? [],
        role: rules?.role ?? "none",
        parents,
        neverUnder: rules && impossibleParents(rules),
        links: this.links,
        remoteParent,
        mayLackParent: fromHubMirror && (parents?.some((id) => id !== ROOT_TYPE && !HUB_TYPES.includes(id)) ?? true),
        damaged,
        deviations: this.#deviations.filter(({ applies }) => applies(record)).map(({ deviation }) => deviation),
      };
      text = JSON.stringify(profile);
      this.#variants.set(variant, text);
    }
    return text;
  }
}
