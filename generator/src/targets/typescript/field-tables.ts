import type { Attribute, AttributeUse, Step } from "#model";
import { type Field, isContent } from "./fields.js";
import { calls, differences, type OlderVersion, pastAttribute, type Table, versionsOrNothing } from "./versions.js";

export type StepsIn = (version: OlderVersion) => Step[];

/** The name that the runtime gives a field unless its table has one. Leaving names out keeps bundles small. */
export function impliedName(key: string, prefix: string): string {
  return key.replace(prefix, "").replace(/[._](.)/g, (_, letter: string) => letter.toUpperCase());
}

/** The prefix under which most names can be left out. */
export function bestPrefix(fields: Field[], prefixes: string[]): string {
  const score = (prefix: string) => fields.filter(({ name, use }) => impliedName(use.key, prefix) === name).length;
  return prefixes.reduce((best, prefix) => (score(prefix) > score(best) ? prefix : best), "");
}

/** A bare key where there is nothing else to say. */
export function fieldTable(
  { attribute, use, name }: { attribute: Attribute; use?: AttributeUse; name?: string },
  versions: OlderVersion[],
  stepsIn: StepsIn,
): Table | string {
  const { id: key, template, inherit, type } = attribute;
  const differing = versions.map((version): [string, Table] => {
    const steps = stepsIn(version);
    const past = pastAttribute(key, steps);
    const isText = type === "any" && !template && steps.some((step) => calls(step, "structured_values"));
    const values = past.values.length > 0 ? past.values : undefined;
    return [
      version.label,
      differences(
        {
          key: past.key,
          values,
          as: template ? undefined : castOf(type, past.type),
          json: isText ? "text" : undefined,
        },
        { key },
      ),
    ];
  });
  const traits = {
    field: name,
    content: isContent(attribute) || undefined,
    json: type === "any" ? (template ? "text" : true) : undefined,
    as: template ? "template" : undefined,
    inherit: inherit ? (use?.inherit === false ? "own" : true) : undefined,
    versions: versionsOrNothing(differing),
  };
  return Object.values(traits).some(Boolean) ? { key, ...traits } : key;
}

function castOf(type: string, pastType = type): string | undefined {
  const [now, then] = [type, pastType].map((name) => name.replace("[]", "").replace(/int|double/, "number"));
  return now !== then && now !== "any" && (then === "string" || then === "number") ? then : undefined;
}
