import { getEventListeners } from "node:events";
import { setImmediate as tick } from "node:timers/promises";
import { SpanStatusCode, trace } from "@opentelemetry/api";
import { expect, it } from "vitest";
import { chat, executeTool } from "#conventions";
import { createTelemetry } from "#runtime";
import { startSdk } from "../../../test/support/sdk.js";

function setUp() {
  const sdk = startSdk();
  const t = createTelemetry(sdk.providers);
  const stream = (source, options?) => chat.stream(t, { providerName: "openai" }, source, options);
  return { sdk, t, stream };
}

async function* numbers() {
  yield* [1, 2, 3];
}

async function read(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

it.each([
  ["an iterable", () => numbers()],
  ["a promise of one", async () => numbers()],
  ["a function that gives one", () => numbers],
  ["an async function", () => async () => numbers()],
  ["a ReadableStream", () => ReadableStream.from(numbers())],
])("follows %s to its end", async (_, source) => {
  const { sdk, stream } = setUp();
  const { signal } = new AbortController();
  const followed = stream(source(), { signal });
  expect(await followed.next()).toEqual({ done: false, value: 1 });
  expect(sdk.spans()).toEqual([]);

  expect(await read(followed)).toEqual([2, 3]);
  await followed.return();
  expect(sdk.span("chat").attributes).not.toHaveProperty(["spanwright.cancelled"]);
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

it("closes the source on an early exit, which is a cancellation and no failure", async () => {
  const { sdk, stream } = setUp();
  const followed = stream(async function* (span) {
    try {
      yield* numbers();
    } finally {
      span.set({ usageOutputTokens: 1 });
    }
  });
  for await (const _ of followed) break;

  expect(sdk.span("chat")).toMatchObject({
    status: { code: SpanStatusCode.UNSET },
    attributes: { "spanwright.cancelled": true, "gen_ai.usage.output_tokens": 1 },
  });
});

it("ends a stream that is closed before it is read, or whose source cannot be closed", async () => {
  const { sdk, stream } = setUp();
  const endless = { [Symbol.asyncIterator]: () => ({ next: async () => ({ done: false, value: 1 }) }) };
  const error = new RangeError();
  await stream(numbers).return();
  expect(await stream(endless).return(7)).toEqual({ done: true, value: 7 });
  await expect(stream(endless).throw(error)).rejects.toBe(error);

  expect(sdk.spans()).toHaveLength(3);
});

it("fails with the source, whenever that fails", async () => {
  const { sdk, stream } = setUp();
  const error = new RangeError("lost");
  const explode = () => {
    throw error;
  };
  async function* breaking() {
    yield 1;
    explode();
  }
  expect(() => stream(explode)).toThrow(error);
  await expect(read(stream(breaking))).rejects.toBe(error);
  const unread = stream(Promise.reject(error));
  await tick();

  expect(sdk.spans().map(({ attributes, events }) => [attributes["error.type"], events.length])).toEqual(
    Array(3).fill(["RangeError", 1]),
  );
  await expect(unread.next()).rejects.toBe(error);
});

it("ends on an abort, though nobody reads on", async () => {
  const { sdk, stream } = setUp();
  const controller = new AbortController();
  await stream(numbers, { signal: controller.signal }).next();
  controller.abort();
  stream(numbers, { signal: controller.signal });

  expect(sdk.spans().map(({ attributes }) => attributes["spanwright.cancelled"])).toEqual([true, true]);
});

it("keeps each interleaved generator in its own span, and out of the consumer", async () => {
  const { sdk, t } = setUp();
  const agent = (name) =>
    chat.stream(t, { providerName: "openai", requestModel: name }, async function* () {
      for (const step of [1, 2]) {
        await tick();
        yield executeTool.run(t, { toolName: `${name}${step}` }, () => step);
      }
    });
  const streams = [agent("a"), agent("b")];
  for (const stream of [...streams, ...streams, ...streams]) {
    await stream.next();
    expect(trace.getActiveSpan()).toBeUndefined();
  }

  for (const tool of ["a1", "a2", "b1", "b2"]) {
    const parent = sdk.span(`chat ${tool[0]}`).spanContext();
    expect(sdk.span(`execute_tool ${tool}`).parentSpanContext).toEqual(parent);
  }
});
