import { loadRegistry } from "#registry";
import { attribute, enumOf, manifest, required, span, writeFiles } from "./registry.js";

/** Text that would end a string, a comment or a table, or run something, if a target pasted it in. */
export const AWKWARD =
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the Collector's syntax for a variable
  "*/ \"\"\" ''' `a | b` ``` \\ ${env:HOME} $1 {{x}} <script>alert(1)</script> ![i](x) [j](javascript:k) é 漢 😀\n# x: y\n\u2028\\";

export const AWKWARD_KEY = 'acme.we"ird\\$HOME<é>';

/** A registry on top of ours, with awkward text in every place that takes text and one of each change in its history. */
export function loadAwkwardRegistry() {
  const wording = { brief: AWKWARD, note: AWKWARD };
  const keys = [
    "__proto__",
    "constructor",
    "acme.class",
    "acme.a_b",
    "acme.a.b",
    "acme.ﬁ",
    "acme.fi",
    "9",
    AWKWARD_KEY,
  ];
  const members = ["None", "a-b", "a_b", "1st", "_x_", "mro", "no", "1.10"];
  const definitions = {
    attributes: [
      ...keys.map((key) => attribute(key, { ...wording, examples: [AWKWARD] })),
      attribute("acme.state", { type: { members: [...enumOf(...members).members, { id: "odd", value: AWKWARD }] } }),
      attribute("acme.level", { type: enumOf(1, 2), deprecated: { reason: "obsoleted", note: AWKWARD } }),
      attribute("acme.flag", { type: enumOf(true, false) }),
      attribute("acme.tags", { type: "string[]" }),
      attribute("acme.cents", { type: "int" }),
      attribute("acme.header", { type: "template[string]" }),
      attribute("acme.blob", { type: "any", examples: [{ a: [1] }] }),
      attribute("acme.tenant.id"),
    ],
    spans: [
      span("acme.refund", {
        ...wording,
        name: "refund {acme.state}",
        events: ["acme.approved"],
        attributes: [
          required("acme.cents"),
          ...[...keys, "acme.state", "acme.tags", "acme.header"].map((ref) => ({
            ref,
            requirement_level: { conditionally_required: AWKWARD },
          })),
        ],
      }),
      span("acme.empty", { name: "emptied" }),
      span("acme.annotations", {
        brief: "@deprecated in name only.",
        name: "annotate",
        builders: [{ name: "annotations", fixed: { "acme.cents": 2 ** 40 } }],
        attributes: [{ ref: "acme.cents" }],
      }),
    ],
    events: [{ name: "acme.approved", stability: "stable", ...wording, attributes: [{ ref: "acme.a.b" }] }],
    amendments: [{ ref: "gen_ai.client.inference", attributes: [required("acme.tenant.id")] }],
  };
  const changes = [
    { rename: "attributes", from: "acme.plain", to: AWKWARD_KEY, note: AWKWARD },
    { rename: "events", from: "acme.ok", to: "acme.approved" },
    { rename: "attributes", from: "acme.a_b", to: "acme.a.b", on: { events: ["acme.approved"] } },
    { rename: "attributes", from: "acme.fi", to: "acme.class", on: { spans: ["acme.refund"] } },
    { map_values: "acme.state", values: { even: AWKWARD, "a-b": "a_b", a_b: "a-b" } },
    { map_values: "acme.tags", values: { old: AWKWARD } },
    { edit: "attributes", id: "acme.cents", field: "type", from: "string", to: "int" },
    { edit: "spans", id: "acme.refund", field: "kinds", from: ["client"], to: ["internal"] },
    { edit: "spans", id: "acme.refund", field: "names", from: ["repay {acme.state}"], to: ["refund {acme.state}"] },
  ];
  return loadRegistry(
    writeFiles({
      "manifest.yaml": {
        ...manifest("acme", [{ name: "ag2" }]),
        description: AWKWARD,
        schema_url: "https://acme.example/schemas/2.0.0",
        versioning: "manual",
      },
      "versions.yaml": { versions: [{ version: "1.0.0" }, { version: "2.0.0", changes }] },
      "definitions.yaml": definitions,
    }),
  );
}
