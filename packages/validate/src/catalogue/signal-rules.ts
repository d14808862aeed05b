import type { Rule } from "./rule.js";

export const SIGNAL_RULES = {
  "unknown-signal": {
    level: "warning",
    summary: "A metric or a log event is undeclared, and is in a registry's namespace or a slip from a declared name.",
    allows: "Other libraries' metrics and events, and plain log lines.",
    fix: "Use a declared name, or one in a namespace of your own, or declare it in your registry.",
  },
  "renamed-signal": {
    level: "error",
    summary: "A metric or a log event has the name that another version gives it than the one that it is held to.",
    fix: "Write this version's name, and move the alerts and dashboards that read it.",
  },
  "deprecated-signal": {
    level: "warning",
    summary: "A metric or a log event is deprecated in its version, or was removed before it.",
    fix: "Write what replaces it. `spanwright explain NAME` gives its history.",
  },
  "wrong-instrument": {
    level: "error",
    summary: "A metric is not the histogram, counter, up-down counter or gauge that its definition names.",
    allows: "An exponential histogram.",
    fix: "Record it with that instrument, and check that no view changes its aggregation.",
  },
  "wrong-unit": {
    level: "error",
    summary: "A metric's unit is not that of its definition. Back ends put the unit into the series' name.",
    fix: "Record it in that unit, spelt exactly so.",
  },
  "unbounded-label": {
    level: "warning",
    summary: "A metric has an id or content as an attribute, so each call starts a series of its own.",
    allows: "The attributes that the metric declares, and the ids of services, hosts and agents.",
    fix: "Leave it on the span. An exemplar links a measurement to its trace.",
  },
  "invalid-body": {
    level: "error",
    summary: "A log event's body does not fit its `json_schema`, or holds the event's attributes.",
    allows: "An event without a body.",
    fix: "Write the fields that the event defines, and its attributes as attributes.",
  },
  "unlinked-event": {
    level: "warning",
    summary: "A log event that describes a span names no span.",
    allows: "An evaluation, and the events of a realtime session.",
    fix: "Emit it while its span is active, or pass the span's context.",
  },
  "missing-event-span": {
    level: "warning",
    needsWholeRun: true,
    summary: "A log event's span is not in the input.",
    allows: "An input without any span, and a span that was not sampled.",
    fix: "End every span and flush before exit, or pass the other files of the run too.",
  },
  "plain-log-text": {
    level: "warning",
    summary: "With `--forbid-content`: the application's plain log lines hold text, which may quote prompts.",
    fix: "Check what they say, or remove their text with `spanwright migrate --strip-content`.",
  },
} satisfies Record<string, Rule>;
