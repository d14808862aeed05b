import { type Deviation, HUB_ROLES, type LinkUse } from "#model";
import { type Format, hashText } from "#records";
import { REMOTE, REMOTENESS_KNOWN, type SpanRecord } from "#records/core";
import { isRelationRule } from "../catalogue/index.js";
import type { TypeRules } from "../span/type-rules.js";

/** What many spans have in common, so that the index needs only one small number for each of them. */
export interface SpanTraits {
  /** Absent for another library's span. */
  version?: string;
  /** The span's type, then what that refines. Empty if it has none. */
  lineage: string[];
  /** It may cross to another agent or server. */
  isRemoteCall: boolean;
  parents?: string[];
  /** Types that its emitter never puts above it, though the registry leaves its parent open. */
  neverUnder?: string[];
  links: LinkProfile[];
  /** The ids of the agreements that links to it may ask for. */
  anchors: number[];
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

/** A dialect's own list holds for its emitter, and not for builders that write in the dialect. */
function impossibleParents({ edition, type, lineage }: TypeRules): string[] | undefined {
  const rules = (type && edition.source.by === "dialect" && edition.dialect?.neverUnder) || [];
  const own = rules.filter(({ spans }) => spans?.some((id) => lineage.includes(id)) ?? true);
  const all = [...(type?.neverUnder ?? []), ...own.flatMap(({ parents }) => parents)];
  return all.length > 0 ? all : undefined;
}

/** What `parents` calls having none. */
export const ROOT_TYPE = "root";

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
  readonly #hubTypes: string[];
  readonly #variants = new Map<number, string>();

  constructor(rules?: TypeRules) {
    this.#rules = rules;
    this.#deviations = rules?.deviations.filter(({ deviation }) => isRelationRule(deviation.rule)) ?? [];
    this.#isHubType = HUB_ROLES.includes(rules?.type?.role ?? "other");
    this.#hubTypes = (rules?.edition.model.spans ?? []).flatMap(({ id, role = "other" }) =>
      HUB_ROLES.includes(role) ? id : [],
    );
    const agreementOf = ({ agreesOn: keys }: LinkUse): Agreement | undefined =>
      keys?.length ? { id: hashText(keys.map((key) => rules?.edition.namesOf(key)[0]).join()), keys } : undefined;
    this.links =
      rules?.links?.uses.map((use) => ({ name: use.name, targets: use.targets, agreement: agreementOf(use) })) ?? [];
    this.linksStayInHub = this.links.map(
      ({ targets }) => targets.length > 0 && targets.every((id) => this.#hubTypes.includes(id)),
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
      const profile: SpanTraits = {
        version: rules?.edition.source.label,
        lineage: rules?.lineage ?? [],
        isRemoteCall: rules?.type?.role === "remote",
        parents,
        neverUnder: rules && impossibleParents(rules),
        links: this.links,
        anchors: this.anchors.map(({ id }) => id),
        remoteParent,
        mayLackParent:
          fromHubMirror && (parents?.some((id) => id !== ROOT_TYPE && !this.#hubTypes.includes(id)) ?? true),
        damaged,
        deviations: this.#deviations.filter(({ applies }) => applies(record)).map(({ deviation }) => deviation),
      };
      text = JSON.stringify(profile);
      this.#variants.set(variant, text);
    }
    return text;
  }
}
