import { defineTask } from "#records";
import { Checker } from "./checker.js";
import type { CheckSetup } from "./span/checker.js";

export const task = defineTask(import.meta.url, (setup: CheckSetup) => {
  const checker = new Checker(setup);
  return () => checker;
});
