import { isMapping } from "#common";
import { finishReason, providerName } from "#model";
import { listOf, textOf, toToolDefinitions } from "#providers";
import type { AttributeValue } from "#records/core";
import { fromText } from "../cast.js";
import { conflictBetween } from "../move.js";
import { recordKind } from "../signal-steps.js";
import type { Draft } from "../span-draft.js";
import { nameFor } from "../span-types.js";
import type { NamedConverter } from "./converter.js";
import { ERROR_TYPE, FINISH_REASONS, OPERATION, PROVIDER, TOOL_DEFINITIONS } from "./keys.js";

export const providerNames: NamedConverter = {
  summary: "provider names → the conventions'",
  up(draft) {
    const provider = draft.text(PROVIDER);
    if (provider === undefined) return;
    const name = providerName(provider);
    // The dialects are based on 1.41, which had the older spelling.
    const spelling = name === "mistral" ? "mistral_ai" : name;
    if (spelling !== provider) draft.respell(PROVIDER, () => spelling);
  },
};

/** Some libraries write one reason bare, and others the whole list as text. */
function listedReasons(draft: Draft): AttributeValue | undefined {
  const value = draft.get(FINISH_REASONS);
  if (typeof value !== "string") return value;
  return value.startsWith("[") ? fromText(value, "string[]") : [value];
}

/** Moves a library's single finish reason into the list. */
export function takeFinishReason(draft: Draft, key: string): void {
  const reason = draft.text(key);
  if (reason === undefined) return;
  draft.fill(FINISH_REASONS, [reason]);
  const [first] = listOf(listedReasons(draft));
  if (finishReason(textOf(first)) === finishReason(reason)) draft.take(key);
  else draft.observe("conflict", conflictBetween(key, FINISH_REASONS));
}

export const finishReasons: NamedConverter = {
  summary: "finish reasons → the conventions'",
  up(draft) {
    const reasons = listedReasons(draft);
    if (!Array.isArray(reasons)) return;
    const mapped = reasons.map((reason) => (typeof reason === "string" ? finishReason(reason) : reason));
    const isChanged = reasons !== draft.get(FINISH_REASONS) || mapped.some((reason, at) => reason !== reasons[at]);
    if (isChanged) draft.set(FINISH_REASONS, mapped);
  },
};

export const errorType: NamedConverter = {
  summary: `${ERROR_TYPE} from the exception event`,
  up(draft, { deriveErrors = true }) {
    if (draft.status !== "ERROR" || !deriveErrors) return;
    const type = draft.events.findLast(({ name }) => name === "exception")?.attributes["exception.type"];
    if (typeof type === "string" && type !== "") draft.fill(ERROR_TYPE, type);
  },
};

export const conventionalNames: NamedConverter = {
  summary: "span names and kinds → the conventions'",
  up(draft, context) {
    const type = draft.has(OPERATION) ? context.after().match(draft) : undefined;
    if (!type) return;
    draft.rename(nameFor(type, draft) ?? draft.name);
    // These libraries leave every span's kind at the default, also for a call to a provider.
    if (draft.kind === "INTERNAL") draft.update("kind", recordKind(type.kinds[0]));
  },
};

export const toolDefinitions: NamedConverter = {
  summary: "tool definitions → the conventions' shape",
  content: true,
  up(draft) {
    const text = draft.text(TOOL_DEFINITIONS);
    if (text !== undefined && !/"function"\s*:|"input_?[sS]chema"/.test(text)) return;
    const tools = listOf(draft.json(TOOL_DEFINITIONS));
    if (tools.length > 0 && tools.every(isMapping)) draft.setJson(TOOL_DEFINITIONS, toToolDefinitions(tools));
  },
};
