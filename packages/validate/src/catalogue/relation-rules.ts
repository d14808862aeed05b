import type { Rule } from "./rule.js";

export const RELATION_RULES = {
  "duplicate-id": {
    level: "error",
    summary: "Two records have the same trace id and span id.",
    allows: "One span in two files, such as a mirror and its OTLP export.",
    fix: "Export each span once, and do not seed the id generator.",
  },
  "parent-cycle": {
    level: "error",
    summary: "A span is its own parent or ancestor.",
    fix: "Take the parent from the context that was active before the span started.",
  },
  "missing-parent": {
    level: "warning",
    needsWholeRun: true,
    summary: "A span's parent is not in the input.",
    allows: "A remote parent, and one that a mirror from Python AG2 would not hold.",
    fix: "End every span and flush before exit, or pass the other files of the run too.",
  },
  "multiple-roots": {
    level: "warning",
    summary: "A trace has more than one span without a parent.",
    fix: "Pass the parent's whole context on, not only its trace id.",
  },
  "wrong-parent": {
    level: "error",
    summary:
      "The nearest span above that has a type is not among the span type's `parents`, or is one that Python AG2 never puts there: a channel, say, or a model call above a tool.",
    allows: "Other libraries' spans in between.",
    fix: "Start the span under a declared parent, or as a root where that is declared.",
  },
  "starts-before-parent": {
    level: "warning",
    summary: "A span starts before its parent.",
    allows: "2 ms within one resource and a minute of clock skew between two. A child may outlast its parent.",
    fix: "Start the parent first, and do not backdate the child.",
  },
  "dangling-link": {
    level: "warning",
    needsWholeRun: true,
    summary: "A link's target is not in the input.",
    allows: "A remote target, and one that a mirror from Python AG2 would not hold.",
    fix: "End every span and flush before exit, or pass the other files of the run too.",
  },
  "wrong-link-target": {
    level: "error",
    summary: "A link points at a span of the wrong type or at its own span, or a declared link has an id of all zeros.",
    allows: "A refinement of the declared type.",
    fix: "Link to the context of a span of the declared type.",
  },
  "link-mismatch": {
    level: "error",
    summary: "A link's two spans disagree on an attribute, such as `in_channel` to another channel's span.",
    fix: "Look the target up by that attribute.",
  },
  "rollup-below-children": {
    level: "error",
    summary: "An agent or workflow reports fewer tokens than the model calls in it add up to.",
    allows: "No usage at all on the agent, and leaving out what its tools and sub-agents spent.",
    fix: "Add up every model call of the run, or leave usage off the agent's span.",
  },
  "cumulative-usage": {
    level: "warning",
    summary: "A turn reports its agent's running total, so adding up turns counts the earlier ones again.",
    fix: "Report each turn's own usage, or leave usage off the agent's span. In queries, add up model calls only.",
  },
  "total-disagrees": {
    level: "warning",
    summary: "A call's own total, such as `llm.token_count.total`, is not its input plus its output.",
    allows: "A total that shows the cache or the reasoning to be counted apart.",
    fix: "Count the cache once in the input, and reasoning once in the output.",
  },
  "conversation-changed": {
    level: "error",
    summary: "The conversation id changes within one agent's run.",
    allows: "A sub-agent, or an A2A or MCP call, with a conversation of its own.",
    fix: "Set the id once, on the agent's span, and hand it down.",
  },
  "double-instrumentation": {
    level: "warning",
    summary: "One call or turn has two spans, nested or side by side, so a back end counts it twice.",
    allows: "Retries, parallel calls, and a gateway's span for the call that it passes on.",
    fix: "Keep one instrumentation for the library.",
  },
  "mixed-versions": {
    level: "warning",
    summary: "One service states two versions of a registry, or writes one attribute under two versions' names.",
    allows: "Services at different versions, and both names on each span.",
    fix: "Pin one version, or put a ShimExporter in front of the exporter.",
  },
} satisfies Record<string, Rule>;
