import { lazy, memoize } from "#common";
import { type CODED, createSpanMatcher, outlineBefore, type StepOf, typeBefore } from "#model";
import type { SpanEdit, StepContext } from "../steps/step.js";
import type { ConverterContext, NamedConverter } from "./converter.js";
import { conventionalNames, jsonFields, liftEvents, modelName, singleFinishReason } from "./dialects.js";
import { langfuseMetadata } from "./langfuse.js";
import { contentEvents, messageEvents, messagesFromText } from "./message-events.js";
import {
  messageFinishReasons,
  openAIMessages,
  requiredFinishReasons,
  structuredValues,
  toolResponses,
} from "./messages.js";
import { openInferenceAgent, openInferenceMessages } from "./openinference.js";
import { openLLMetryFinishReasons, openLLMetryMessages } from "./openllmetry.js";
import { systemInstructions, toolDefinitions } from "./repairs.js";
import { vercelMessages } from "./vercel-ai.js";

const CONVERTERS: Record<keyof typeof CODED, NamedConverter> = {
  content_events: contentEvents,
  conventional_names: conventionalNames,
  json_fields: jsonFields,
  langfuse_metadata: langfuseMetadata,
  lift_events: liftEvents,
  message_events: messageEvents,
  message_finish_reasons: messageFinishReasons,
  messages_from_text: messagesFromText,
  model_name: modelName,
  openai_messages: openAIMessages,
  openinference_agent: openInferenceAgent,
  openinference_messages: openInferenceMessages,
  openllmetry_finish_reasons: openLLMetryFinishReasons,
  openllmetry_messages: openLLMetryMessages,
  required_finish_reasons: requiredFinishReasons,
  single_finish_reason: singleFinishReason,
  structured_values: structuredValues,
  system_instructions: systemInstructions,
  tool_definitions: toolDefinitions,
  tool_responses: toolResponses,
  vercel_messages: vercelMessages,
};

export const keysNeededBy = (name: string) => CONVERTERS[name as keyof typeof CODED]?.needs;

export function callEdit(
  { converter: name, options, later }: StepOf<"call">,
  given: StepContext,
): SpanEdit | undefined {
  const converter = CONVERTERS[name as keyof typeof CODED] as NamedConverter | undefined;
  // Generated conventions may be another release's.
  if (!converter) return (draft) => draft.observe("unconverted", `there is no converter named ${name}`);
  const convert = converter[given.direction];
  if (!convert || (converter.content && given.skipContent)) return undefined;
  const { model } = given.conventions;
  const context: ConverterContext = {
    ...given,
    options,
    types: lazy(() => createSpanMatcher(outlineBefore(model, later))),
    typeOf: memoize((key: string) => typeBefore(model, later, key)),
  };
  const description = given.direction === "up" ? converter.summary : `undone: ${converter.summary}`;
  return (draft) => {
    const { revision } = draft;
    convert(draft, context);
    if (draft.revision !== revision) draft.observe("changed", description);
  };
}
