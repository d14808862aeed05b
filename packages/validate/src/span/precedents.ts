import { perShape } from "#common";
import type { SpanRecord } from "#records/core";

/** Past this many for one list of keys, the rest are decided one by one: their names or values probably hold ids. */
const MAX_PRECEDENTS = 24;

/** An answer that depends on a span's keys, scope, kind and status, and on nothing else but what is named here. */
export interface Decision<Answer> {
  answer: Answer;
  /** The keys whose values were read. */
  valueKeys: ReadonlySet<string>;
  readsName: boolean;
}

interface Precedent<Answer> extends Pick<SpanRecord, "kind" | "status"> {
  answer: Answer;
  scope: string | undefined;
  schemaUrl: string | undefined;
  name: string | undefined;
  keys: string[];
  values: unknown[];
}

/** Decides once for all the spans that are alike in what the decision read. A real file has dozens of sorts. */
export function byPrecedent<Answer>(decide: (record: SpanRecord) => Decision<Answer>): (record: SpanRecord) => Answer {
  const precedentsFor = perShape((): Precedent<Answer>[] => []);
  return (record) => {
    const { attributes, kind, status, scope, name } = record;
    const precedents = precedentsFor(attributes);
    for (const precedent of precedents) if (isLike(record, precedent)) return precedent.answer;
    const { answer, valueKeys, readsName } = decide(record);
    if (precedents.length === MAX_PRECEDENTS) return answer;
    const keys = Object.keys(attributes).filter((key) => valueKeys.has(key));
    precedents.push({
      answer,
      kind,
      status,
      scope: scope?.name,
      schemaUrl: scope?.schema_url,
      name: readsName ? name : undefined,
      keys,
      values: keys.map((key) => attributes[key]),
    });
    return answer;
  };
}

function isLike({ attributes, kind, status, scope, name }: SpanRecord, precedent: Precedent<unknown>): boolean {
  const { keys, values } = precedent;
  for (let at = 0; at < keys.length; at++) if (attributes[keys[at] as string] !== values[at]) return false;
  return (
    kind === precedent.kind &&
    status === precedent.status &&
    (precedent.name === undefined || name === precedent.name) &&
    scope?.name === precedent.scope &&
    scope?.schema_url === precedent.schemaUrl
  );
}
