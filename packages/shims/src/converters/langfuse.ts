import { listOf } from "#providers";
import { parseJson } from "../json.js";
import type { SpanDraft } from "../span-draft.js";
import type { NamedConverter } from "./converter.js";
import { AGENT_NAME, OPERATION } from "./keys.js";

/** Langfuse writes each value of the metadata as JSON, and older releases wrote text bare. */
function metadata(draft: SpanDraft, field: string): string | undefined {
  const text = draft.text(`langfuse.observation.metadata.${field}`);
  const [value] = text?.startsWith('"') ? listOf(parseJson(`[${text}]`)) : [text];
  return typeof value === "string" ? value : undefined;
}

export const langfuseMetadata: NamedConverter = {
  summary: "the provider and the agent from LangChain's metadata",
  up(draft) {
    const type = draft.get("langfuse.observation.type");
    if (type === "generation") draft.fill("gen_ai.provider.name", metadata(draft, "ls_provider"));
    // Every span below an agent has its name too, so only the span's own name tells the agent's chain.
    if (type !== "chain" || metadata(draft, "lc_agent_name") !== draft.name) return;
    draft.fill(OPERATION, "invoke_agent");
    draft.fill(AGENT_NAME, draft.name);
  },
};
