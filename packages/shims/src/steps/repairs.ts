import { perShape } from "#common";
import { DEFAULT_PORTS, SERVER_URL, type StepOf } from "#model";
import { fromText } from "../cast.js";
import { conflictBetween } from "../move.js";
import { listUnder } from "./attributes.js";
import type { SpanEdit, StepContext } from "./step.js";

export function parseEdit(step: StepOf<"parse">, { exact }: StepContext): SpanEdit {
  const types = new Map(step.types);
  const typedIn = perShape((keys) => keys.filter((key) => types.has(key)));
  return (draft) => {
    for (const key of typedIn(draft.original).concat(draft.ownWrites)) {
      const text = draft.get(key);
      const type = typeof text === "string" ? types.get(key) : undefined;
      if (type === undefined) continue;
      const value = type === "string[]" ? listUnder(draft, key) : fromText(text as string, type, exact);
      if (value === undefined) continue;
      draft.set(key, value);
      draft.observe("changed", `${key}: text → ${type}`);
    }
  };
}

export function addressEdit({ host, port, url }: StepOf<"address">): SpanEdit {
  const pattern = new RegExp(SERVER_URL);
  return (draft) => {
    const text = draft.text(host);
    const parts = text?.includes(":") ? pattern.exec(text)?.groups : undefined;
    if (!parts) return;
    draft.fill(url, text);
    if (draft.get(url) !== text) return draft.observe("conflict", conflictBetween(host, url));
    draft.set(host, (parts.name ?? parts.ipv6) as string);
    draft.fill(port, parts.port ? Number(parts.port) : DEFAULT_PORTS[parts.scheme ?? ""]);
    draft.observe("changed", `${host}: a URL → its host, ${port} and ${url}`);
  };
}
