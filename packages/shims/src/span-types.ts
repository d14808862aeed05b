import { memoize } from "#common";
import {
  type Change,
  createNamer,
  createSpanMatcher,
  lineage,
  type MatchableSpan,
  type Model,
  type SpanMatcher,
  type SpanType,
  templateParts,
  undoChanges,
  withRefinements,
} from "#model";

const namerOf = memoize((type: SpanType) => createNamer(type.names));

/** The name that a span of this type should have. */
export function nameFor(type: SpanType, { attributes }: Pick<MatchableSpan, "attributes">): string | undefined {
  return namerOf(type)(attributes);
}

/** The span and event types at one point in history, without their attributes, which makes them quick to derive. */
export class SpanTypes {
  readonly match: SpanMatcher;
  readonly byId = memoize((id: string) => this.#model.spans.find((type) => type.id === id) ?? null);
  /** A type's id and those of what it refines. */
  readonly lineageOf = memoize((type: SpanType) => lineage(this.#model.spans, type.id));
  readonly #model: Model;

  /** `later` are the changes between that point and the newest model. */
  constructor({ spans, events }: Model, later: readonly Change[]) {
    const bare = { brief: "", note: undefined, attributes: [] };
    const outline: Model = {
      attributes: [],
      spans: spans.map((type) => ({ ...type, ...bare, links: [], builders: [] })),
      events: events.map((type) => ({ ...type, ...bare })),
      metrics: [],
      entities: [],
    };
    this.#model = undoChanges(
      outline,
      later.filter(({ op }) => op !== "level"),
    );
    this.match = createSpanMatcher(this.#model);
  }

  isOneOf(span: MatchableSpan, ids: readonly string[]): boolean {
    const type = this.match(span);
    return type !== undefined && this.lineageOf(type).some((id) => ids.includes(id));
  }

  /** The name, or the name template, that an event has on the wire. */
  eventName(id: string): string {
    return this.#model.events.find((type) => type.id === id)?.name ?? id;
  }

  isEvent(name: string, ids: readonly string[]): boolean {
    return withRefinements(this.#model.events, ids).some((type) => {
      const [start = "", ...rest] = templateParts(type.name ?? type.id);
      return rest.length === 0 ? name === start : name.startsWith(start);
    });
  }
}
