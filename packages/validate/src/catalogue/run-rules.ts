import type { Rule } from "./rule.js";

export const RUN_RULES = {
  "nothing-checked": {
    level: "error",
    summary: "No span, log record or data point of the input falls under any convention.",
    fix: "Check that the instrumentation is loaded and that this is its file. If the conventions are your own, give them with `--registry`.",
  },
  "missing-span": {
    level: "error",
    summary: "The run lacks a span that `expect:` in the config asks for.",
    fix: "Check that the instrumentation is still loaded, and that the test reaches it.",
  },
  "too-many": {
    level: "error",
    summary: "There are more of something than `at_most` in `expect` allows.",
    allows: "A call that is recorded twice, which counts once.",
    fix: "Find where the steps go astray with `spanwright tree --trace ID`, or raise the limit.",
  },
  "wrong-order": {
    level: "error",
    summary: "A step began before one that `order` in `expect` puts ahead of it had ended.",
    allows: "A scope in which the later step does not occur.",
    fix: "Make the later step wait for the earlier one.",
  },
  "over-budget": {
    level: "error",
    summary: "Tokens, cost or duration are above a `budget` in `expect`.",
    fix: "Find what spent most with `spanwright stats --trace ID --by agent,model`, or raise the budget.",
  },
  "unchecked-expectation": {
    level: "error",
    summary: "An item of `expect` cannot be checked: its scope never occurs, or the usage or a price is unknown.",
    allows: "A failed call without usage, or a turn without calls, which is a warning.",
    fix: "Record usage, for streams too; give a missing price with `--prices`; or choose a `per` that the spans have.",
  },
  "signal-count": {
    level: "error",
    summary:
      "The run has fewer or more of a metric's points, or of a log event, than `expect:` in the config asks for.",
    fix: "Check that the meter or logger provider is set up and flushed, and that the test reaches what writes it.",
  },
  "lost-span-type": {
    level: "error",
    summary: "The baseline has a span type that this run lacks.",
    fix: "Restore the spans. If they are meant to go, run with `--update-baseline`.",
  },
  "lost-signal": {
    level: "error",
    summary: "The baseline has a metric or a log event that this run lacks.",
    allows: "Events that come only with a failure.",
    fix: "Restore it. If it is meant to go, update your alerts and run with `--update-baseline`.",
  },
  "lost-attribute": {
    level: "error",
    summary: "The baseline has a key on a span type, metric or log event, and no such record in this run has it.",
    allows: "Keys that come only with a failure or a cancellation.",
    fix: "Restore the key. If it is meant to go, update your dashboards and run with `--update-baseline`.",
  },
} satisfies Record<string, Rule>;
