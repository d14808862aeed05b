import type { Rule } from "./rule.js";

export const RUN_RULES = {
  "nothing-checked": {
    level: "error",
    summary: "No span of the input falls under any convention.",
    fix: "Check that the instrumentation is loaded and that this is its file. If the conventions are your own, give them with `--registry`.",
  },
  "missing-span": {
    level: "error",
    summary: "The run lacks a span that `expect:` in the config asks for.",
    fix: "Check that the instrumentation is still loaded, and that the test reaches it.",
  },
  "lost-span-type": {
    level: "error",
    summary: "The baseline has a span type that this run lacks.",
    fix: "Restore the spans. If they are meant to go, run with `--update-baseline`.",
  },
  "lost-attribute": {
    level: "error",
    summary: "The baseline has a key on a span type, and no such span in this run has it.",
    allows: "Keys that come only with a failure or a cancellation.",
    fix: "Restore the key. If it is meant to go, update your dashboards and run with `--update-baseline`.",
  },
} satisfies Record<string, Rule>;
