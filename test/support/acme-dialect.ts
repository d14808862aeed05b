import { loadRegistry } from "#registry";
import { manifest, writeFiles } from "./registry.js";

/** A user's registry that describes an emitter and a provider, with no converter of its own. */
export const loadAcmeDialect = () =>
  loadRegistry(
    writeFiles({
      "manifest.yaml": manifest("acme", [{ name: "ag2" }]),
      "providers.yaml": "providers: [{ name: acme_ai, aliases: [Acme], cache: apart, reasoning: apart }]",
      "dialects.yaml": `
dialects:
  - name: acme-sdk
    brief: Acme's own client.
    base: gen-ai@1.41
    match: { present: sdk.step }
    changes:
      - convert: alias_keys
        options:
          keys: { sdk.vendor: gen_ai.provider.name, sdk.in: gen_ai.usage.input_tokens, sdk.out: gen_ai.usage.output_tokens }
      - convert: fill
        options:
          gen_ai.operation.name: { from: sdk.step, values: { ask: chat }, take: true }
          gen_ai.request.model: { from_name: "^ask (?<value>.+)" }
          gen_ai.response.time_to_first_chunk: { from: sdk.wait_ms, divide_by: 1000 }
      - convert: token_totals
        options: { cache_read: sdk.cached, cache_write: sdk.stored, reasoning: sdk.thought, total: sdk.total, as_provider: true }
      - convert: alias_keys
        when: { attributes: { gen_ai.operation.name: chat } }
        options:
          keys: { sdk.cached: gen_ai.usage.cache_read.input_tokens, sdk.thought: gen_ai.usage.reasoning.output_tokens }
      - convert: provider_names
    deviations:
      - { rule: missing-attribute, attribute: error.type, note: It sets none. }`,
    }),
  );
