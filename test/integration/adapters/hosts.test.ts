import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { readRecords } from "#records";
import { validateFiles } from "#validate";
import { run, succeed } from "../../support/cli.js";
import { freePort, startOtlpCollector } from "../../support/collector.js";
import { fences } from "../../support/fences.js";
import { pack } from "../../support/installed.js";
import { useModelServer } from "../../support/model-server.js";
import { root, scratch } from "../../support/paths.js";

vi.setConfig({ testTimeout: 300_000, hookTimeout: 1_800_000 });

const model = useModelServer();
const blocksOf = (page) => fences(readFileSync(join(root, "docs", page), "utf8"));
const blocks = [...blocksOf("getting-started.md"), ...blocksOf("hosts.md")];
const PATH = join(import.meta.dirname, "node_modules/.bin") + delimiter + process.env.PATH;
const env = { PATH, NEXT_TELEMETRY_DISABLED: "1", DO_NOT_TRACK: "1", DENO_NO_UPDATE_CHECK: "1" };
let cwd = "";

// The project is made below this folder so that it finds the hosts and libraries that are installed here.
beforeAll(async () => {
  cwd = mkdtempSync(join(import.meta.dirname, "project-"));
  const installed = join(cwd, "node_modules/spanwright");
  mkdirSync(installed, { recursive: true });
  await succeed(process.execPath, ["scripts/commonjs.js"]);
  await succeed("tar", ["-xzf", await pack(cwd), "--strip-components=1", "-C", installed]);
  write("package.json", '{ "private": true }');
  write("next.config.mjs", `export default ${JSON.stringify({ turbopack: { root } })};`);
  for (const { file, text } of blocks) if (file) write(file, text);
});
afterAll(() => rmSync(cwd, { recursive: true }));

function write(file, text) {
  mkdirSync(dirname(join(cwd, file)), { recursive: true });
  writeFileSync(join(cwd, file), text);
}

/** Each span as its name below its parent's, once the file has passed the gate. */
async function checkedSpans(path) {
  expect(await validateFiles([path], { failOn: "warning" })).toMatchObject({ passed: true });
  const spans = [];
  for await (const { record } of readRecords([path])) spans.push(record);
  const nameOf = (id) => spans.find(({ span_id }) => span_id === id)?.name ?? "";
  return spans.map(({ name, parent_span_id }) => `${nameOf(parent_span_id)} > ${name}`);
}

async function startBackEnd() {
  const output = join(scratch(), "spans.jsonl");
  const collector = await startOtlpCollector({ output });
  onTestFinished(async () => void (await collector.stop()));
  const received = (text) => vi.waitFor(() => expect(readFileSync(output, "utf8")).toContain(text), 30_000);
  return { url: collector.url, output, received };
}

/** Starts a server, and gives its first answer. */
async function answerOf(command, args, extraEnv, ...request) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env, ...extraEnv }, stdio: "inherit" });
  const closed = once(child, "close");
  onTestFinished(async () => void (child.kill() && (await closed)));
  return (await vi.waitFor(() => fetch(request[0], request[1]), { timeout: 60_000, interval: 200 })).text();
}

it("Next.js writes one turn for a request, though its bundler makes two copies of our modules", async () => {
  await succeed("next", ["build"], { cwd, env });
  const [backEnd, port] = [await startBackEnd(), await freePort()];
  const answer = await answerOf(
    "next",
    ["start", "-H", "127.0.0.1", "-p", String(port)],
    {
      OPENAI_BASE_URL: `${model.url("text")}/v1`,
      OPENAI_API_KEY: "test",
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: backEnd.url,
    },
    `http://127.0.0.1:${port}/api/chat`,
    { method: "POST", body: JSON.stringify({ conversationId: "c1", prompt: "Hello" }) },
  );
  expect(answer).toContain("text-delta");
  await backEnd.received("invoke_agent");
  await backEnd.received('"POST /api/chat"');
  const ours = (await checkedSpans(backEnd.output)).filter((line) => /> (invoke_agent|chat)/.test(line));
  expect(ours.sort()).toEqual([
    expect.stringMatching(/route.* > invoke_agent support$/),
    "invoke_agent support > chat gpt-4o",
  ]);
});

const commands = blocks
  .find(({ text }) => text.startsWith("bun "))
  .text.trim()
  .split("\n");

it.each(commands)("%s writes the trace that Node does", async (command) => {
  rmSync(join(cwd, "traces"), { recursive: true, force: true });
  await succeed("bash", ["-c", command], { cwd, env });
  expect(await checkedSpans(join(cwd, "traces"))).toEqual([
    "invoke_agent forecaster > execute_tool get_weather",
    "invoke_agent forecaster > chat gpt-4o-mini",
    " > invoke_agent forecaster",
  ]);
});

it("a Worker's spans get out after its response", async () => {
  const [backEnd, port] = [await startBackEnd(), await freePort()];
  // As Wrangler bundles it.
  await build({
    entryPoints: [join(cwd, "worker.js")],
    outfile: join(cwd, "bundled.js"),
    bundle: true,
    format: "esm",
    conditions: ["workerd"],
    external: ["cloudflare:*", "node:*", "async_hooks", "events"],
    banner: { js: 'import { createRequire } from "node:module"; const require = createRequire("/");' },
  });
  write(
    "worker.capnp",
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (
          modules = [(name = "worker", esModule = embed "bundled.js")],
          compatibilityDate = "2026-12-01",
          bindings = [(name = "TRACES_URL", text = "${backEnd.url}")])),
        (name = "internet", network = (allow = ["local"]))],
      sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")]);`,
  );
  // Its command may be a script, which would leave the server running when it is stopped.
  const workerd = createRequire(import.meta.url)("workerd").default;
  expect(await answerOf(workerd, ["serve", "worker.capnp"], {}, `http://127.0.0.1:${port}/`)).toBe("Hello");
  await backEnd.received("invoke_agent");
  expect(await checkedSpans(backEnd.output)).toEqual([
    "invoke_agent support > execute_tool greet",
    " > invoke_agent support",
  ]);
});

it("the matcher and the middleware load in CommonJS Jest", async () => {
  const { status, stderr } = await run("jest", ["--config={}", "agent.test.cjs"], { cwd, env });
  expect(stderr).toContain("1 passed");
  expect(status).toBe(0);
});
