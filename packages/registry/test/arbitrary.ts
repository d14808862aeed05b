import fc from "fast-check";
import { attribute, enumOf, span } from "../../../test/support/registry.js";

const KEYS = ["acme.a", "acme.b", "acme.c", "acme.d"];
const optional = (fields) => fc.record(fields, { requiredKeys: [] });
const wording = {
  brief: fc.constantFrom("One.", "Two."),
  stability: fc.constantFrom("stable", "development"),
  deprecated: fc.constant({ reason: "obsoleted" }),
};

const types = fc.oneof(
  fc.constantFrom("string", "int", "any"),
  fc.shuffledSubarray(["x", "y", "z"], { minLength: 1 }).map((values) => enumOf(...values)),
);
const requirements = fc.constantFrom(
  {},
  { requirement_level: "required" },
  { requirement_level: "opt_in", brief: "Here." },
  { requirement_level: { conditionally_required: "If it failed." }, when: { status: "error" } },
  { requirement_level: { recommended: "If known." }, sampling_relevant: true },
);

const each = (ids, make) => fc.subarray(ids).chain((chosen) => fc.tuple(...chosen.map(make)));

/** Small registries over the same few ids, so that any two have much in common and much that differs. */
export const definitions = each(KEYS, (key) =>
  optional({ type: types, content: fc.constant(true), ...wording }).map((more) => attribute(key, more)),
).chain((attributes) => {
  const uses = each(
    attributes.map(({ key }) => key),
    (ref) => requirements.map((more) => ({ ref, ...more })),
  );
  const signal = optional({
    attributes: uses,
    kind: fc.constantFrom("client", "server"),
    parents: fc.constant(["root"]),
    ...wording,
  });
  const spans = fc
    .shuffledSubarray(["acme.s", "acme.t", "acme.u", "acme.v"])
    .chain((ids) =>
      fc.tuple(
        ...ids.map((id, index) =>
          fc
            .tuple(fc.constantFrom(undefined, ...ids.slice(0, index)), signal)
            .map(([ref, more]) => (ref ? { id, ref, ...more } : span(id, more))),
        ),
      ),
    );
  const metrics = each(["acme.m"], (name) =>
    fc
      .record({ unit: fc.constantFrom("s", "ms"), attributes: uses })
      .map((more) => ({ name, instrument: "counter", stability: "stable", brief: "", ...more })),
  );
  return fc.tuple(spans, metrics).map(([all, metrics]) => ({
    attributes,
    spans: all.filter(({ type }) => type),
    span_refinements: all.filter(({ ref }) => ref),
    metrics,
  }));
});
