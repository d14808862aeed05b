import type { Metric } from "#model";
import type { DataPoint } from "#records/core";
import { type Fault, type OnFault, quote } from "../findings.js";
import type { SignalRules } from "./classifier.js";

const INSTRUMENTS = {
  counter: "a counter",
  updowncounter: "an up-down counter",
  gauge: "a gauge",
  histogram: "a histogram",
  summary: "a summary",
};

const ID_KEY = /[._]id$|[a-z]Id$|^id$/;
/** A deployment has few of these. */
const LASTING_KEY =
  /^(?:service|host|cloud|container|k8s|faas|deployment)\.|(?:agent|hub|org|model|data_source|guardrail|knowledge_base)[._]id$/;
const RANDOM_ID = /^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{32})$/i;

export function checkPoint(point: DataPoint, rules: SignalRules, onFault: OnFault): void {
  const { instrument, unit, attributes } = rules.definition as Metric;
  const found = instrumentOf(point);
  if (found !== instrument) {
    onFault({ code: "wrong-instrument", message: `It is ${INSTRUMENTS[found]}, not ${INSTRUMENTS[instrument]}.` });
  }
  // An empty unit and "1" both say that there is none.
  if ((point.unit || "1") !== (unit || "1")) onFault(wrongUnit(point.unit, unit));

  for (const key in point.attributes) {
    const value = point.attributes[key];
    const isContent = rules.edition.attributes.get(key)?.content;
    const isId = ID_KEY.test(key) || (typeof value === "string" && RANDOM_ID.test(value));
    if (!(isContent || (isId && !LASTING_KEY.test(key))) || attributes.some((use) => use.key === key)) continue;
    onFault({
      code: "unbounded-label",
      attribute: key,
      message: `${quote(key)} is ${isContent ? "content" : "an id"}, and is used as a label.`,
    });
  }
}

function instrumentOf({ type, monotonic }: DataPoint): keyof typeof INSTRUMENTS {
  if (type === "sum") return monotonic ? "counter" : "updowncounter";
  return type === "exponentialHistogram" ? "histogram" : type;
}

function wrongUnit(found: string, wanted: string): Fault {
  const message =
    found === "" ? `It has no unit, and needs ${quote(wanted)}.` : `Its unit is ${quote(found)}, not ${quote(wanted)}.`;
  return { code: "wrong-unit", message };
}
