import { defineTask } from "#records";
import { type CheckSetup, SpanChecker } from "./span/checker.js";

export const task = defineTask(import.meta.url, (setup: CheckSetup) => {
  const checker = new SpanChecker(setup);
  return () => checker;
});
