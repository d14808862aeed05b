import { lazy } from "#common";
import { aliasesIn } from "#model";
import { fromText } from "../cast.js";
import { keyNames } from "../key-names.js";
import { createMove } from "../move.js";
import type { ChangeOf, Step, StepContext } from "../step.js";
import type { NamedConverter } from "./converter.js";
import { conventionalNames, errorType, finishReasons, providerNames, toolDefinitions } from "./dialects.js";
import { mcpCallerErrors, operationFromName, responseFormat, toolNameFromName } from "./gen-ai.js";
import { contentEvents, messageEvents } from "./message-events.js";
import {
  messageFinishReasons,
  openAIMessages,
  requiredFinishReasons,
  structuredValues,
  toolResponses,
} from "./messages.js";
import { openInferenceOperation } from "./openinference.js";
import { openInferenceMessages } from "./openinference-content.js";
import { openLLMetryMessages, openLLMetryOperation } from "./openllmetry.js";
import { ag2TokenTotals, cachedTokens } from "./tokens.js";
import { vercelMessages, vercelOperation } from "./vercel-ai.js";

const CONVERTERS = new Map<string, NamedConverter>(
  Object.entries({
    ag2_token_totals: ag2TokenTotals,
    cached_tokens: cachedTokens,
    content_events: contentEvents,
    conventional_names: conventionalNames,
    error_type: errorType,
    finish_reasons: finishReasons,
    mcp_caller_errors: mcpCallerErrors,
    message_events: messageEvents,
    message_finish_reasons: messageFinishReasons,
    openai_messages: openAIMessages,
    openinference_messages: openInferenceMessages,
    openinference_operation: openInferenceOperation,
    openllmetry_messages: openLLMetryMessages,
    openllmetry_operation: openLLMetryOperation,
    operation_from_name: operationFromName,
    provider_names: providerNames,
    required_finish_reasons: requiredFinishReasons,
    response_format: responseFormat,
    structured_values: structuredValues,
    tool_definitions: toolDefinitions,
    tool_name_from_name: toolNameFromName,
    tool_responses: toolResponses,
    vercel_messages: vercelMessages,
    vercel_operation: vercelOperation,
  }),
);

export function converterStep(change: ChangeOf<"convert">, context: StepContext): Step | undefined {
  const spans = change.on?.spans;
  // Metrics and log events are never among a span file's records.
  if (change.on && !spans) return undefined;
  const step = change.converter === "alias_keys" ? aliasStep(change, context) : namedStep(change.converter, context);
  return step && spans ? (draft) => context.before().isOneOf(draft, spans) && step(draft) : step;
}

function namedStep(name: string, context: StepContext): Step | undefined {
  const converter = CONVERTERS.get(name);
  if (!converter) return (draft) => draft.observe("unconverted", `there is no converter named ${name}`);
  const convert = converter[context.direction];
  if (!convert || (converter.content && context.skipContent)) return undefined;
  const description = context.direction === "up" ? converter.summary : `undone: ${converter.summary}`;
  return (draft) => {
    const { revision } = draft;
    convert(draft, context);
    if (draft.revision !== revision) draft.observe("changed", description);
  };
}

/** Renames that leave the model alone, for a dialect that writes either name. They only go up. */
function aliasStep({ options }: ChangeOf<"convert">, context: StepContext): Step | undefined {
  if (context.direction === "down") return undefined;
  const moves = new Map(aliasesIn(options).map(([from, to]) => [from, createAlias(from, to, context)]));
  return (draft) => {
    for (const key of Object.keys(draft.attributes)) moves.get(key)?.(draft);
  };
}

/** A library's own key may hold as text what the conventions' key holds as a number, a flag or a list. */
function createAlias(from: string, to: string, { conventions, exact }: StepContext): Step {
  const move = createMove(from, to);
  const target = lazy(() => {
    const [newest] = keyNames(conventions, to);
    return conventions.model.attributes.find(({ id }) => id === newest) ?? { type: "any" as const };
  });
  return (draft) => {
    const text = draft.text(from);
    const typed = text === undefined ? undefined : fromText(text, target().type, exact);
    if (typed !== undefined && typed !== text) {
      draft.set(from, typed);
      draft.settle();
    }
    move(draft);
  };
}
