// Usage: node application.js LIBRARY MODEL_URL [--traced] [--provider]
// Makes each of a library's calls in each scenario, and prints a line of JSON with all that an application could notice.
//
// A library's file exports `connect({ url, scenario, traced })` and `CALLS`. A call takes what `connect` gave and
// an abort signal. One whose name has "stream" or "iterated" in it is also aborted and left in mid-stream.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { format, parseArgs } from "node:util";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { describeError, describeValue } from "./describe.js";

/** By name: the mock's scenario, and what the application does other than read to the end. */
const SCENARIOS = {
  success: { server: "tool" },
  400: { server: "http-error" },
  429: { server: "rate-limit" },
  reset: { server: "reset" },
  "reset while reading": { server: "cut" },
  abort: { server: "silent", abortsOnceSent: true },
  "abort while reading": { server: "slow", streamsOnly: true, onFirstChunk: "abort" },
  "early exit": { server: "text", streamsOnly: true, onFirstChunk: "leave" },
  "ignored success": { server: "text", ignores: true },
  "ignored failure": { server: "http-error", ignores: true },
};

const REQUEST_SENT = "undici:request:bodySent";

const { positionals, values: flags } = parseArgs({
  allowPositionals: true,
  options: { traced: { type: "boolean" }, provider: { type: "boolean" } },
});
const [library, modelUrl] = positionals;
const report = (line) => process.stdout.write(`${JSON.stringify(line)}\n`);

let seen;
let spans = 0;

for (const level of ["log", "info", "debug", "warn", "error"]) {
  console[level] = (...parts) => seen.printed.push(`${level}: ${withoutPorts(format(...parts).split("\n")[0])}`);
}
process.on("unhandledRejection", (reason) => {
  seen.unhandled.push(describeError(reason));
  // Without this listener the process would have died, and the calls that follow would go untested.
  process.exitCode = 1;
});
if (flags.provider) {
  const onStart = ({ instrumentationScope }) => instrumentationScope.name === "spanwright" && spans++;
  new NodeTracerProvider({ spanProcessors: [{ onStart, onEnd() {} }] }).register();
}

const withoutPorts = (text) => text.replace(/:\d+/g, "");

async function use(returned, { ignores, onFirstChunk }, controller) {
  seen.returned = describeValue(returned);
  if (ignores) return;
  // Some are both promises and streams.
  const value = seen.iterates && returned[Symbol.asyncIterator] ? returned : await returned;
  seen.value = describeValue(value);
  if (value instanceof Response && !value.ok) seen.failures.push(`error ${value.status}`);
  const stream = value instanceof Response ? value.body : (value?.fullStream ?? value);
  if (!stream?.[Symbol.asyncIterator]) return;

  for await (const chunk of stream) {
    if (chunk?.type === "error") seen.failures.push(describeError(chunk.error));
    // How bytes are cut up, and how many chunks had arrived before an abort, is a matter of chance.
    if (ArrayBuffer.isView(chunk)) seen.chunks = ["bytes"];
    else if (!controller.signal.aborted) seen.chunks.push(describeValue(chunk));
    if (onFirstChunk === "leave") break;
    if (onFirstChunk === "abort") controller.abort();
  }
}

async function observe(connect, call, scenario) {
  const controller = new AbortController();
  const { signal } = controller;
  const abort = () => setImmediate(() => controller.abort());
  const subject = await connect({ url: modelUrl + scenario.server, scenario: scenario.server, traced: flags.traced });
  seen.client = subject.client && describeValue(subject.client);
  if (scenario.abortsOnceSent) subscribe(REQUEST_SENT, abort);
  const errors = [];
  (async () => use(call(subject, signal), scenario, controller))().then(
    () => (seen.finished = true),
    (error) => errors.push(error),
  );
  await nothingLeftToDo();
  unsubscribe(REQUEST_SENT, abort);
  seen.thrown = errors.map(describeError)[0];
}

/** By then, whatever a call set going has run its course. */
function nothingLeftToDo() {
  // The event comes again only if there has been work since the last one.
  setImmediate(() => {});
  return once(process, "beforeExit");
}

const { connect, CALLS } = await import(`./libraries/${library}.js`);
for (const [callName, call] of Object.entries(CALLS)) {
  const iterates = /stream|iterated/i.test(callName);
  for (const [scenarioName, scenario] of Object.entries(SCENARIOS)) {
    if (scenario.streamsOnly && !iterates) continue;
    seen = { iterates, chunks: [], failures: [], unhandled: [], printed: [] };
    spans = 0;
    await observe(connect, call, scenario);
    report({ name: `${callName}: ${scenarioName}`, scenario: scenarioName, seen, spans });
  }
}
report({ name: "end" });
