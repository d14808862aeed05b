import { expect } from "vitest";
import { type CheckOptions, toConform } from "./index.js";

declare module "vitest" {
  // biome-ignore lint/suspicious/noExplicitAny: declarations merge only with the same type parameters as vitest's
  interface Matchers<T = any> {
    /** Passes if `spanwright validate` would pass these finished spans. */
    toConform(options?: CheckOptions): void;
  }
}

expect.extend({ toConform });
