import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bin, spanwright } from "../../../test/support/cli.js";
import { fileOf, folderOf, mirror, read, request, span } from "./support.js";

async function record(command, env = {}) {
  const output = join(folderOf({}), "spans.jsonl");
  return { output, ...(await spanwright(["record", "-o", output, "--", ...command], { env })) };
}

const node = (program) => [process.execPath, "--input-type=module", "-e", program];

/** Code that posts to the recorder and prints the answer's status. */
const post = (body, { path = "/v1/traces", type = "application/json" } = {}) => `
  console.log((await fetch(process.env.OTEL_EXPORTER_OTLP_ENDPOINT + "${path}", {
    method: "POST", headers: { "content-type": "${type}" }, body: ${JSON.stringify(body)},
  })).status);`;

const ONE_SPAN = JSON.stringify(request({}), null, 2);

test.each([
  ["http/json", "none"],
  ["http/json", "gzip"],
  ["http/protobuf", "none"],
  ["http/protobuf", "gzip"],
])("%s with compression %s arrives exactly", async (protocol, compression) => {
  const attributes = { zero: 0, no: false, empty: "", big: 2n ** 62n + 1n, nan: NaN, list: [], map: { é: [0.5] } };
  const links = [{ attributes: {}, span_id: "cd".repeat(8), trace_id: "ef".repeat(16) }];
  const sent = span(1, { attributes, links, resource: { "service.name": "a" }, scope: { name: "b" } });
  const send = `"$0" "$1" replay "$2" --endpoint "$OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"`;
  const env = { OTEL_EXPORTER_OTLP_PROTOCOL: protocol, OTEL_EXPORTER_OTLP_COMPRESSION: compression };
  const { output, status, stderr } = await record(["sh", "-c", send, process.execPath, bin, fileOf(mirror(sent))], env);
  expect([status, stderr]).toEqual([0, `Recorded 1 span in ${output}.\n`]);
  expect((await read(output, { exact: true })).records).toEqual([sent]);
});

test("the command's exit status and output are passed on, and its spans saved all the same", async () => {
  const { output, status, stdout } = await record(node(`${post(ONE_SPAN)} process.exit(7);`));
  expect([status, stdout]).toEqual([7, "200\n"]);
  expect(readFileSync(output, "utf8").split("\n").slice(0, -1).map(JSON.parse)).toEqual([request({})]);
});

test("the user's own settings cannot send the spans elsewhere", async () => {
  const env = {
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "http://elsewhere.invalid",
    OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "grpc",
    OTEL_TRACES_EXPORTER: "none",
  };
  const { stdout } = await record(node("console.log(JSON.stringify(process.env))"), env);
  expect(JSON.parse(stdout)).toMatchObject({
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/),
    OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "grpc",
    OTEL_LOGS_EXPORTER: "otlp",
    OTEL_TRACES_EXPORTER: "otlp",
    NO_PROXY: expect.stringContaining("127.0.0.1"),
  });
});

test("settings for the user's own back end are taken away, and the rest stay", async () => {
  const taken = {
    OTEL_EXPORTER_OTLP_INSECURE: "false",
    OTEL_EXPORTER_OTLP_TRACES_CLIENT_CERTIFICATE: "own.pem",
    OTEL_EXPORTER_OTLP_LOGS_ENDPOINT: "http://elsewhere.invalid",
    OTEL_EXPORTER_OTLP_COMPRESSION: "zstd",
  };
  const kept = { OTEL_SERVICE_NAME: "mine", OTEL_EXPORTER_OTLP_TRACES_COMPRESSION: "gzip" };
  const lists = { OTEL_TRACES_EXPORTER: " console, OTLP", NO_PROXY: "a", no_proxy: "b" };
  const { stdout } = await record(node("console.log(JSON.stringify(process.env))"), { ...taken, ...kept, ...lists });
  const env = JSON.parse(stdout);
  expect(Object.keys(taken).filter((name) => name in env)).toEqual([]);
  expect(env).toMatchObject({
    ...kept,
    OTEL_TRACES_EXPORTER: "console,otlp",
    NO_PROXY: "a,127.0.0.1",
    no_proxy: "b,127.0.0.1",
  });
});

test("a sampler is pointed out even when some spans arrive", async () => {
  const { stderr } = await record(node(post(ONE_SPAN)), { OTEL_TRACES_SAMPLER: "traceidratio" });
  expect(stderr).toMatch(/Recorded 1 span.*OTEL_TRACES_SAMPLER/s);
});

/** A command that starts `program`, and goes on to `then` once that has printed something. */
const parentOf = (program, then) =>
  node(`const [file, ...args] = ${JSON.stringify(node(program))};
    const child = (await import("node:child_process")).spawn(file, args, { stdio: ["pipe", "pipe", "ignore"] });
    child.stdout.once("data", () => { ${then} });`);
const whenOrphaned = (code) => `process.stdin.resume().on("end", () => (async () => { ${code} })());`;

test("a process that is left behind may finish its export, and cannot hold the recording up", async () => {
  const stay = `(await import("node:net")).connect(new URL(process.env.OTEL_EXPORTER_OTLP_ENDPOINT).port, "127.0.0.1");`;
  const program = `${stay} process.stdout.on("error", () => {}); ${post(ONE_SPAN)} ${whenOrphaned(post(ONE_SPAN))}`;
  const { status, stderr } = await record(parentOf(program, "process.exit(3)"));
  expect([status, stderr]).toEqual([3, expect.stringContaining("Recorded 2 spans")]);
});

test("when a signal ends a wrapper, the program behind it may still flush", async () => {
  const program = `await fetch("data:,"); console.log("ready"); ${whenOrphaned(post(ONE_SPAN))}`;
  const { status, stderr } = await record(parentOf(program, "process.kill(process.pid)"));
  expect([status, stderr]).toEqual([143, expect.stringContaining("Recorded 1 span")]);
});

test("a signal after the command has ended does not cost the recording", async () => {
  const late = `const recorder = process.ppid;
    (await import("node:child_process")).spawn("sh", ["-c", "sleep 0.2; kill " + recorder]);
    process.kill(process.pid);`;
  const { status, stderr } = await record(node(post(ONE_SPAN) + late));
  expect([status, stderr]).toEqual([143, expect.stringContaining("Recorded 1 span")]);
});

test("a refused request fails the recording, though good ones are still saved", async () => {
  const posts = [
    post("{"),
    post("\u00ff", { type: "application/x-protobuf" }),
    post(ONE_SPAN, { type: "text/plain" }),
    post(ONE_SPAN, { path: "/spans" }),
    post(ONE_SPAN),
  ];
  const { status, stdout, stderr } = await record(node(posts.join("")));
  expect(status).toBe(2);
  expect(stdout.split("\n")).toEqual(["400", "400", "415", "404", "200", ""]);
  expect(stderr).toMatch(/^(Refused 1 request: .*\n){4}Recorded 1 span/);
});

test("when nothing arrives it says why that may be, and leaves no earlier recording behind", async () => {
  const output = fileOf(mirror(span()));
  const tls = `(await import("node:tls")).connect(new URL(process.env.OTEL_EXPORTER_OTLP_ENDPOINT).port, "127.0.0.1").on("error", () => {});`;
  const { status, stderr } = await spanwright([
    "record",
    "-o",
    output,
    "--",
    ...node(post("{}", { path: "/v1/metrics" }) + tls),
  ]);
  expect([status, readFileSync(output, "utf8")]).toEqual([2, ""]);
  expect(stderr).toMatch(/spoke TLS.*No spans arrived.*exporter is installed.*flush/s);
});

test("a command may clear the folder that the recording goes to", async () => {
  const cwd = folderOf({});
  const clean = `(await import("node:fs")).rmSync("target", { recursive: true });`;
  const command = node(post(ONE_SPAN) + clean + post(ONE_SPAN));
  expect((await spanwright(["record", "-o", "target/spans.jsonl", "--", ...command], { cwd })).status).toBe(0);
  expect(readdirSync(join(cwd, "target"))).toEqual(["spans.jsonl"]);
  expect((await read(join(cwd, "target/spans.jsonl"))).records).toHaveLength(2);
});

test("a command that cannot be run leaves the old file", async () => {
  const folder = folderOf({ "spans.jsonl": "old" });
  const { status, stderr } = await spanwright(["record", "-o", "spans.jsonl", "--", "no-such-program"], {
    cwd: folder,
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining("no-such-program could not be run")]);
  expect([readdirSync(folder), readFileSync(join(folder, "spans.jsonl"), "utf8")]).toEqual([["spans.jsonl"], "old"]);
});

test.each(["SIGINT", "SIGTERM"])("%s reaches the command, and what it then flushes is saved", async (signal) => {
  const output = join(folderOf({}), "spans.jsonl");
  const program = `process.once("${signal}", async () => { ${post(ONE_SPAN)} process.kill(process.pid, "SIGKILL"); });
    setInterval(() => {}, 1000); console.log("ready");`;
  const child = spawn(process.execPath, [bin, "record", "-o", output, "--", ...node(program)]);
  await once(child.stdout, "data");
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([137, null]);
  expect((await read(output)).records).toHaveLength(1);
});
