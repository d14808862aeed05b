import type { Model, Section } from "#model";
import type { Definitions } from "../format/definitions.js";
import { type Owner, Resolution, type Resolved } from "../resolve/context.js";
import { type Declaration, declaredBy } from "../resolve/declarations.js";
import { declareSignal, signalsOf } from "../resolve/signals.js";
import { placeOf } from "../source.js";
import { checkAttribute, checkSuccessors } from "./attributes.js";
import { checkEvent, checkMetric, checkRelations, checkSpan } from "./signals.js";
import { findTies } from "./ties.js";

/** Checks what can only be judged once every entry is resolved. */
export function checkDefinitions(definitions: Definitions, owner: Owner, resolved: Resolved): void {
  const context = new Resolution(owner, resolved);
  const { spans, events, metrics } = signalsOf(definitions);
  const checkEach = <S extends Section, T>(
    section: S,
    declarations: Declaration<T>[],
    check: (authored: T, entry: Model[S][number], context: Resolution) => void,
  ) => {
    // A duplicate was left out of the model, and is reported already.
    for (const { id, authored } of new Map(declarations.toReversed().map((item) => [item.id, item])).values()) {
      const entry = context.tables[section].get(id);
      if (entry?.registry === owner.name) check(authored, entry, context);
    }
  };
  const declaredSpans = spans.map(declareSignal);
  checkEach("attributes", declaredBy("key", definitions.attributes), checkAttribute);
  checkEach("spans", declaredSpans, checkSpan);
  checkEach("events", events.map(declareSignal), checkEvent);
  for (const metric of metrics) checkMetric(metric);
  for (const amendment of definitions.amendments) checkRelations(amendment, context);
  checkSuccessors(definitions.attributes, context);

  for (const [own, other] of findTies(resolved.model.spans, owner.name)) {
    const { authored } = declaredSpans.find(({ id }) => id === own.id) as (typeof declaredSpans)[number];
    const advice = own.match
      ? 'Tell them apart by a value, "absent" or "kind", or make one refine the other.'
      : 'Change a name, or add a "match".';
    placeOf(authored, own.match ? "match" : "name").report(
      "tie",
      `One span could be both "${own.id}" and "${other.id}". ${advice}`,
    );
  }
}
