// Usage: node calls.js LIBRARY CASE_JSON
// Times one kind of call, bare and under each instrumentation in turn, and prints the microseconds that each adds.
// The model answers from memory and ended spans are dropped, so that the instrumentation is all that differs.
import { context, metrics, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import { median } from "../../measure.js";

const [library, given] = process.argv.slice(2);
const work = JSON.parse(given);

let ended = 0;
const counter = { onStart() {}, onEnd: () => ended++ };
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [counter] }));
if (work.metrics) metrics.setGlobalMeterProvider(new MeterProvider({ readers: [new MetricReader()] }));

const { default: contendersFor } = await import(`./${library}.js`);
const contenders = Object.entries(contendersFor(work));

async function microsEach(call, count) {
  const started = performance.now();
  for (let done = 0; done < count; done++) await call();
  return ((performance.now() - started) * 1000) / count;
}

for (const [name, call] of contenders) {
  ended = 0;
  await call();
  if ((ended === 0) !== (name === "bare")) throw new Error(`${name} ended ${ended} spans`);
}

// What is added is a small part of a call, so it is taken from many short batches that lie side by side.
async function race(seconds, batch) {
  const rounds = [];
  for (const stop = performance.now() + seconds * 1000; performance.now() < stop; ) {
    const round = {};
    // Each pays for the caches that the one before it has emptied, so the order changes.
    const shuffled = contenders.toSorted(() => Math.random() - 0.5);
    for (const [name, call] of shuffled) round[name] = await microsEach(call, batch);
    rounds.push(round);
  }
  return rounds;
}

const warm = median((await race(work.seconds / 2, 1)).map(({ bare }) => bare));
const rounds = await race(work.seconds, Math.ceil(5000 / warm));
const added = contenders.map(([name]) => [name, median(rounds.map((round) => round[name] - round.bare))]);
console.log(JSON.stringify({ ...Object.fromEntries(added), bare: median(rounds.map(({ bare }) => bare)) }));
