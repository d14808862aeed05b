import { expect, it } from "vitest";
import { BUNDLE_BUDGET, bundleBuilder } from "../../../test/bench/bundle.js";

it.each(["chat", "executeTool", "invokeAgent", "networkChannel", "networkEnvelope"])(
  "bundles %s with the runtime in 8 KB, and leaves the other builders out",
  async (builder) => {
    const { text, gzipped } = await bundleBuilder(builder);

    expect(gzipped).toBeLessThanOrEqual(BUNDLE_BUDGET);
    expect(text).not.toMatch(/a2a\.|mcp\.|gen_ai\.memory|Histogram|brief/);
  },
);
