// A stream's deadline hooks the `forceFlush` and `shutdown` of its tracer provider.
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import { expect, it } from "vitest";
import { TelemetryMiddleware } from "#middleware";
import { drain, streamOf } from "./support.js";

function tenant(processor = {}) {
  const ended = [];
  const done = async () => {};
  const onEnd = ({ attributes }) => ended.push(attributes["spanwright.cancelled"] ? "cancelled" : "ok");
  const spanProcessors = [{ onStart() {}, onEnd, forceFlush: done, shutdown: done, ...processor }];
  const tracerProvider = new BasicTracerProvider({ spanProcessors });
  const open = () => new TelemetryMiddleware({ tracerProvider }).onTurn({}, () => streamOf(["a", "b"]));
  return { tracerProvider, ended, open };
}

it("ends only that provider's streams, and leaves them readable", async () => {
  const [leaving, staying] = [tenant(), tenant()];
  const streams = [leaving.open(), staying.open()];
  await staying.tracerProvider.forceFlush();
  await leaving.tracerProvider.shutdown();
  for (const stream of streams) expect(await drain(stream)).toEqual(["a", "b"]);
  expect([leaving.ended, staying.ended]).toEqual([["cancelled"], ["ok"]]);
});

it("leaves the provider's keys, results and errors as they were", async () => {
  const failure = new Error("The back end is down");
  const { tracerProvider, open } = tenant({ shutdown: () => Promise.reject(failure) });
  const keys = Object.keys(tracerProvider);
  await drain(open());
  expect(Object.keys(tracerProvider)).toEqual(keys);
  await expect(tracerProvider.forceFlush()).resolves.toBeUndefined();
  await expect(tracerProvider.shutdown()).rejects.toBe(failure);
});

it("traces through a provider that cannot be hooked", async () => {
  const { tracerProvider, ended, open } = tenant();
  Object.freeze(tracerProvider);
  await drain(open());
  expect(ended).toEqual(["ok"]);
});
