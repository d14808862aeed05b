// Writes what src/bundle.ts loads. It runs after `tsc -b`.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, sep } from "node:path";
import { build } from "esbuild";
import { toMirrorLine, toOtlpLine } from "#records/core";
import { BUNDLE, BUNDLED_COMMANDS, CODE_CACHE, loadBundle } from "../dist/bundle.js";

/** These load on every run. Other libraries load on demand, from where they are installed. */
const INLINED = { commander: "LICENSE", "fastest-levenshtein": "LICENSE.md" };

const dist = dirname(BUNDLE);

/** Each module keeps its own URL, by which it finds workers and data files. */
function load({ path }) {
  const isOtherCommand = dirname(path) === join(dist, "commands") && !BUNDLED_COMMANDS.includes(basename(path, ".js"));
  const url = `new URL(${JSON.stringify(relative(dist, path).replaceAll(sep, "/"))}, bundleUrl).href`;
  return { contents: isOtherCommand ? "" : readFileSync(path, "utf8").replaceAll("import.meta.url", url) };
}

function licenceOf([name, file]) {
  return `/*! ${name}\n${readFileSync(join(dist, "../../../node_modules", name, file), "utf8")}*/`;
}

/** V8 caches only the functions that have run. */
async function warmUp(main) {
  const time = new Date().toISOString();
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "openai",
    "gen_ai.input.messages": "[]",
  };
  const record = {
    ...{ attributes, events: [], links: [], kind: "CLIENT", name: "chat", start: time, end: time },
    ...{ trace_id: "1".repeat(32), span_id: "1".repeat(16), parent_span_id: null, status: "OK", status_message: null },
  };
  const [home, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), "spanwright-"))];
  const { write } = process.stdout;
  process.chdir(folder);
  process.stdout.write = () => true;
  try {
    for (const toLine of [toMirrorLine, (span) => toOtlpLine([span])]) {
      writeFileSync("spans.jsonl", toLine(record));
      for (const command of BUNDLED_COMMANDS) {
        if ((await main([command, "spans.jsonl"])) !== 0) throw new Error(`The bundled \`${command}\` failed.`);
      }
    }
  } finally {
    process.stdout.write = write;
    process.chdir(home);
    rmSync(folder, { recursive: true });
  }
}

rmSync(CODE_CACHE, { force: true });
await build({
  entryPoints: [join(dist, "index.js")],
  outfile: BUNDLE,
  bundle: true,
  minifyWhitespace: true,
  lineLimit: 200,
  platform: "node",
  format: "cjs",
  supported: { "dynamic-import": false },
  footer: { js: Object.entries(INLINED).map(licenceOf).join("\n") },
  plugins: [
    {
      name: "spanwright",
      setup({ onResolve, onLoad }) {
        onResolve({ filter: /^[@a-z]/ }, ({ path, kind }) =>
          kind === "entry-point" || path in INLINED ? undefined : { external: true },
        );
        onLoad({ filter: /\.js$/ }, load);
      },
    },
  ],
});
const { main, script } = loadBundle({ cached: false });
await warmUp(main);
writeFileSync(CODE_CACHE, script.createCachedData());
