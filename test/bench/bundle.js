import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

export const BUNDLE_BUDGET = 8 * 1024;

/** What one builder and the runtime add to an application's minified bundle. */
export async function bundleBuilder(builder) {
  const { outputFiles } = await build({
    stdin: {
      contents: `export { createTelemetry } from "spanwright/runtime"; export { ${builder} } from "spanwright/conventions";`,
      resolveDir: fileURLToPath(new URL("../..", import.meta.url)),
    },
    bundle: true,
    minify: true,
    format: "esm",
    external: ["@opentelemetry/api"],
    write: false,
  });
  return { text: outputFiles[0].text, gzipped: gzipSync(outputFiles[0].contents).length };
}
