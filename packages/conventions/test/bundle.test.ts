import { expect, it } from "vitest";
import { bundleBuilder } from "../../../test/bench/bundle.js";

it.each(["chat", "executeTool", "invokeAgent", "networkChannel", "networkEnvelope"])(
  "bundles %s with the runtime in 9 KB, and leaves the other builders out",
  async (builder) => {
    const { text, gzipped } = await bundleBuilder(builder);

    expect(gzipped).toBeLessThanOrEqual(9 * 1024);
    expect(text).not.toMatch(/a2a\.|mcp\.|gen_ai\.memory|Histogram|brief/);
  },
);
