import type { Rule } from "./rule.js";

export const SPAN_RULES = {
  "unknown-version": {
    level: "warning",
    summary: "A span is stamped with a version that the registry does not have, so it is judged by its keys.",
    fix: "Upgrade spanwright or your registry.",
  },
  "unknown-registry": {
    level: "note",
    summary:
      "A span's stamp names a registry that was not given. With `--forbid-content` it is an error if the span holds undeclared text, which that registry may call content.",
    fix: "Give the registry with `--registry`, or as `conventions` in code.",
  },
  "stale-schema-url": {
    level: "warning",
    summary:
      "A span has a later version's name for a key or a value than its schema URL says, so it is judged by its keys.",
    allows: "A key that a later version added, and the later name beside the older one.",
    fix: "Give the tracer the schema URL of the version that it writes, or none.",
  },
  "unconverted-span": {
    level: "error",
    summary:
      "A span is in a library's own format, with no operation name. It is a note unless `--semconv` asks for a version.",
    fix: "Put a ShimExporter in front of the exporter, or use the generated Collector configuration.",
  },
  "unknown-span-type": {
    level: "warning",
    summary: "An attribute that tells span types apart has a value that fits none.",
    allows: "Other libraries' spans, which are counted and left alone.",
    fix: "Correct the value, or declare the span type in your registry.",
  },
  "ambiguous-span-type": {
    level: "warning",
    summary: "A span's keys fit several types equally well, so it is held to none.",
    fix: "Set a key that tells them apart, or give one a `match`, in its definition or in an amendment.",
  },
  "conflicting-span-type": {
    level: "error",
    summary: "An attribute such as `ag2.span.type` says one span type, and the name or the operation another.",
    allows: "A value of your own on a GenAI span, which is `unknown-span-type`.",
    fix: "Correct the value.",
  },
  "custom-operation": {
    level: "note",
    summary: "A GenAI span has an operation of its own. That is legal, but only its attributes' values can be checked.",
    fix: "Declare a span type for it in your registry.",
  },
  "span-name": {
    level: "warning",
    summary: "The name is not what the span type's template gives.",
    allows:
      "A shorter template, when the attributes of the longer one are absent, and an MCP method with its resource's URI.",
    fix: "Name the span by the template, and set the attributes that the name is made from.",
  },
  "span-kind": {
    level: "warning",
    summary: "The kind is not one that the span type has.",
    allows:
      "An unspecified kind, on a span type that is INTERNAL, and the newest version's kind on a span without a stamp.",
    fix: "Start the span with the declared kind.",
  },
  "status-mismatch": {
    level: "warning",
    summary:
      "The status is not ERROR, but the span has `error.type`, a status message, an escaped exception, a failed task or a failed dispatch.",
    allows: "An exception event on a span that recovered.",
    fix: "Set the status to ERROR if the operation failed. If it did not, leave the signs of failure out.",
  },
  "missing-attribute": {
    level: "error",
    summary: "A required attribute is absent, or a conditionally required one whose condition holds.",
    allows:
      "An attribute that is only recommended, or whose condition is only prose, and one that a GenAI event leaves to its span.",
    fix: "Set the attribute. On a span, do so before it ends.",
  },
  "wrong-type": {
    level: "error",
    summary: "A value is not of its attribute's type.",
    allows: "An int where a double is declared, an empty array, and null inside an array.",
    fix: "Convert the value before you set it.",
  },
  "out-of-range": {
    level: "error",
    summary: "A number is below its attribute's minimum, or above its maximum.",
    fix: "Leave the attribute out when its value is unknown.",
  },
  "illegal-value": {
    level: "error",
    summary: "A value is not in its closed enum, or does not match its attribute's pattern.",
    fix: "Write a legal value, or widen the definition.",
  },
  "exceeds-total": {
    level: "error",
    summary: "A part is above its total, such as cached tokens above input or reasoning tokens above output.",
    allows: "Input without the cache in a dialect, or a version before 1.40, that counts it so.",
    fix: "Make the total include its parts. Anthropic's API leaves cached tokens out of its input count.",
  },
  "implausible-value": {
    level: "warning",
    summary:
      "A value has the right type and cannot be meant: an empty required text, `[object Object]`, NaN, a negative temperature, `top_p` above 1, a port above 65535, a URL as a host, a message as an error type, a first chunk after the span's end.",
    fix: "Correct the value, or leave the attribute out.",
  },
  "near-miss-key": {
    level: "error",
    summary: "A key is a slip of one or two letters, of case or of separators from a known one.",
    allows: "Keys of your own, outside the registries' namespaces. Beside the known key it is a note.",
    fix: "Use the known key.",
  },
  "near-miss-value": {
    level: "error",
    summary: "A value is such a slip from one of its enum's values.",
    allows: "Any other value of an open enum.",
    fix: "Use the known value.",
  },
  "unknown-attribute": {
    level: "warning",
    summary: "A key is in a registry's namespace, and no version declares it.",
    allows:
      "A key that a later version added, a declared key on a span type that does not list it, and a dialect's own keys, which are one note.",
    fix: "Move it to your own namespace, or declare it in your registry.",
  },
  "renamed-attribute": {
    level: "error",
    summary: "A key has the name that another version or dialect gives it.",
    allows: "Both names together, as `--keep-old` writes them. With `--semconv` that is a note.",
    fix: "Write this version's name.",
  },
  "renamed-value": {
    level: "error",
    summary: "An enum value is spelt as in another version.",
    allows: "Either spelling, on a span that does not state its version.",
    fix: "Write this version's value.",
  },
  "conflicting-values": {
    level: "warning",
    summary: "An attribute is written under two versions' names, with values that disagree.",
    allows: "Two spellings of one value, and counts that differ on a span with cached tokens.",
    fix: "Write both from one value, or drop the old name.",
  },
  "deprecated-attribute": {
    level: "warning",
    summary: "A key is deprecated in the span's version, or was removed before it.",
    allows: "GenAI keys under a core schema URL of 1.42 or later, where upstream only moved them.",
    fix: "Stop writing it.",
  },
  "invalid-json": {
    level: "error",
    summary: "Messages, or another structured value, are text that is not JSON.",
    allows: "Plain text as tool arguments or a tool result.",
    fix: "Serialise the value as JSON.",
  },
  "truncated-json": {
    level: "error",
    summary: "A structured value was cut off by a length limit, so it no longer parses.",
    allows: "Text that was cut inside the structure.",
    fix: "Raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT or the back end's limit, or cut the text inside the structure.",
  },
  "invalid-structure": {
    level: "error",
    summary: "A structured value breaks its JSON Schema, such as messages without `role` and `parts`.",
    allows:
      "Parts of your own types, and extra fields. The newest version's shape passes on a span that states no version, and is a note under a stamp.",
    fix: "Write the declared shape: `spanwright explain KEY` shows it.",
  },
  "unknown-event": {
    level: "warning",
    summary: "An event is undeclared, and is in a registry's namespace or on a span type that lists events of its own.",
    allows: "`exception` on any span, your own events on GenAI spans, and those in a namespace of your own.",
    fix: "Use a declared event, or declare this one in your registry.",
  },
  "near-miss-event": {
    level: "error",
    summary: "An event's name is a slip from one that its span type has.",
    fix: "Use the known name.",
  },
  "duplicate-exception": {
    level: "warning",
    summary: "One exception is recorded twice on a span.",
    allows: "The same error again after a retry.",
    fix: "Record it in one place. Python's `start_as_current_span` records it by itself.",
  },
  "missing-link": {
    level: "error",
    summary: "A required link is absent.",
    allows: "Links without attributes in Jaeger's JSON, which loses them.",
    fix: "Add the link when the span starts.",
  },
  "unknown-link": {
    level: "warning",
    summary: "A link has the attribute that tells the span type's links apart, with a value that fits none.",
    allows: "Links of your own, without that attribute.",
    fix: "Use a declared link, or declare this one in your registry.",
  },
} satisfies Record<string, Rule>;
