import { PassThrough, Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { context, trace } from "@opentelemetry/api";
import { describe, expect, it, vi } from "vitest";
import { TelemetryMiddleware } from "#middleware";
import { withAttributes } from "#runtime";
import { useTelemetry } from "../../../test/support/agent-telemetry.js";
import { MINUTE, useFakeClock } from "../../../test/support/clock.js";
import { MARK } from "../../../test/support/mock-model/script.js";
import { drain, Feed, Receipt, streamOf } from "./support.js";

const telemetry = useTelemetry();
const agent = (agentName) => new TelemetryMiddleware({ agentName });
const TURN = "invoke_agent bob";
const LOOKUP = "  execute_tool lookup";

it("returns and throws what `next` does, sync or async", async () => {
  const error = new TypeError(MARK, { cause: new Error(MARK) });
  const fail = () => {
    throw error;
  };
  expect(agent("bob").onTurn({}, () => MARK)).toBe(MARK);
  expect(() => agent("bob").onTurn({}, fail)).toThrow(error);
  await expect(agent("bob").onTurn({}, async () => fail())).rejects.toBe(error);
  await telemetry.settled();
  expect(telemetry.tree()).toEqual([TURN, `${TURN} !TypeError`, `${TURN} !TypeError`]);
});

it("says so, once, if there is no context manager", () => {
  context.disable();
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  for (const name of ["alice", "bob"]) agent(name).onTurn({}, () => {});
  expect(warn.mock.calls).toEqual([[expect.stringContaining("context manager")]]);
  warn.mockRestore();
});

it("is not harmed by input that cannot be read", () => {
  const hostile = new Proxy({}, { get: () => JSON.parse("{") });
  const middleware = agent("bob");
  const methods = ["onTurn", "onLlmCall", "onToolExecution", "onHumanInput", "onEmbeddings", "onRetrieval"];
  for (const method of methods) {
    for (const input of [hostile, null]) expect(middleware[method](input, () => hostile) === hostile).toBe(true);
  }
  expect(telemetry.spans()).toHaveLength(methods.length * 2);
});

describe.each([
  ["an async generator", (source) => source, (result) => result],
  ["an async iterable", (source) => Object.freeze({ [Symbol.asyncIterator]: () => source }), (result) => result],
  ["a ReadableStream", (source) => ReadableStream.from(source), (result) => result],
  ["a subclass of ReadableStream", (source) => new Feed(source), (result) => result],
  ["a subclass of Response", (source) => new Receipt(ReadableStream.from(source)), (result) => result.body],
  ["a Response", (source) => new Response(ReadableStream.from(source)), (result) => result.body],
])("a turn that returns %s", (_, wrap, open) => {
  async function start(...failures) {
    const middleware = agent("bob");
    async function* work() {
      for (const byte of [1, 2]) {
        await setImmediate();
        yield middleware.onToolExecution({ name: "lookup" }, () => Uint8Array.of(byte));
      }
      for (const failure of failures) throw failure;
    }
    return open(await middleware.onTurn({}, async () => wrap(work())));
  }

  it("lasts until it is read, and holds the work done meanwhile", async () => {
    const stream = await start();
    await setImmediate();
    expect(telemetry.named(TURN)).toEqual([]);
    for await (const _ of stream) expect(trace.getActiveSpan()).toBeUndefined();
    await telemetry.settled();
    expect(telemetry.tree()).toEqual([TURN, LOOKUP, LOOKUP]);
  });

  it("is cancelled by a break", async () => {
    for await (const _ of await start()) break;
    await telemetry.settled();
    expect(telemetry.tree()).toEqual([`${TURN} (cancelled)`, LOOKUP]);
  });

  it("fails with it", async () => {
    const error = new RangeError(MARK);
    await expect(drain(await start(error))).rejects.toBe(error);
    await telemetry.settled();
    expect(telemetry.tree()[0]).toBe(`${TURN} !RangeError`);
  });

  it("is cancelled at its last activity, ten minutes after it is dropped", async () => {
    const clock = useFakeClock();
    const stream = await start();
    await clock.advance(5 * MINUTE);
    await stream[Symbol.asyncIterator]().next();
    await clock.advance(10 * MINUTE - 1);
    expect(telemetry.named(TURN)).toEqual([]);
    await clock.advance(1);
    expect(telemetry.tree()).toEqual([`${TURN} (cancelled)`, LOOKUP]);
    expect(telemetry.span(TURN).duration[0]).toBe(300);
  });
});

it("has no deadline while a read is under way, or for work that has no reader", async () => {
  const clock = useFakeClock();
  const anHour = () => new Promise((resolve) => setTimeout(resolve, 60 * MINUTE));
  const bob = agent("bob");
  const reading = drain(
    bob.onTurn({}, async function* () {
      await anHour();
      yield await bob.onHumanInput({}, anHour);
    }),
  );
  await clock.advance(120 * MINUTE);
  await reading;
  expect(telemetry.tree()).toEqual([TURN, "  await_human_input bob"]);
});

it("ends an unread stream's turn after abandonAfterMs, or on shutdown()", async () => {
  const clock = useFakeClock();
  for (const abandonAfterMs of [50, MINUTE]) {
    new TelemetryMiddleware({ agentName: "bob", abandonAfterMs }).onTurn({}, () => new Response("abc"));
  }
  await clock.advance(50);
  expect(telemetry.tree()).toHaveLength(1);
  agent().shutdown();
  expect(telemetry.tree()).toEqual(Array(2).fill(`${TURN} (cancelled)`));
});

it("ends with a subclassed stream that is read past its own methods", async () => {
  const reader = new ReadableStreamDefaultReader(agent("bob").onTurn({}, () => new Feed(streamOf([1, 2]))));
  while (!(await reader.read()).done);
  await telemetry.settled();
  expect(telemetry.tree()).toEqual([TURN]);
});

it("fails with a model call whose error is not thrown, unless another call follows", async () => {
  const bob = agent("bob");
  const ask = (reply) => bob.onLlmCall({ provider: "acme", model: "m" }, () => reply);
  const failed = { type: "error", code: "overloaded" };
  bob.onTurn({}, () => ask(failed));
  bob.onTurn({}, () => ask(failed) && ask({ finishReason: "stop" }));
  expect(telemetry.tree().filter((line) => line.startsWith(TURN))).toEqual([`${TURN} !overloaded`, TURN]);
});

it("keeps a response's status, headers and bytes, and ends at once without a body", async () => {
  const init = {
    status: 201,
    statusText: "Made",
    headers: [
      ["set-cookie", "a"],
      ["set-cookie", "b"],
    ],
  };
  const response = agent("bob").onTurn({}, () => new Response("abc", init));
  expect([response.status, response.statusText, response.headers.getSetCookie()]).toEqual([201, "Made", ["a", "b"]]);
  const reader = response.body.getReader({ mode: "byob" });
  expect((await reader.read(new Uint8Array(8))).value).toEqual(Uint8Array.of(97, 98, 99));
  expect((await reader.read(new Uint8Array(8))).done).toBe(true);
  agent("bob").onTurn({}, () => new Response(null, { status: 204 }));
  expect(telemetry.tree()).toEqual([TURN, TURN]);
});

it("leaves the original response readable", async () => {
  const original = new Response("abc");
  const watched = agent("bob").onTurn({}, () => original);
  expect(await original.text()).toBe("abc");
  await expect(watched.text()).rejects.toThrow(TypeError);
});

it("follows a Node stream that is piped", async () => {
  await pipeline(
    agent("bob").onTurn({}, () => Readable.from(["a"])),
    new PassThrough().resume(),
  );
  await telemetry.settled();
  expect(telemetry.tree()).toEqual([TURN]);
});

describe("a turn for an envelope", () => {
  const envelopeFrom = (name) => {
    const span = trace.getTracer("hub").startSpan(name, { root: true });
    span.end();
    return { envelope_id: name, trace_id: `00-${span.spanContext().traceId}-${span.spanContext().spanId}-01` };
  };

  it("nests under it, and a sub-agent under its caller even if given the same envelope", async () => {
    const envelope = envelopeFrom("question");
    const bob = agent("bob");
    await bob.onTurn({ envelope }, () =>
      bob.onToolExecution({ name: "delegate" }, async () => agent("clerk").onTurn({ envelope }, () => {})),
    );
    await telemetry.settled();
    expect(telemetry.tree()).toEqual([
      "question",
      `  ${TURN}`,
      "    execute_tool delegate",
      "      invoke_agent clerk",
    ]);
  });

  it("leaves the sender's turn, and its conversation, behind", () => {
    agent("alice").onTurn({ conversationId: "c1" }, () =>
      agent("bob").onTurn({ envelope: envelopeFrom("question") }, () => {}),
    );
    expect(telemetry.tree()).toEqual(["invoke_agent alice", "question", `  ${TURN}`]);
    expect(telemetry.span(TURN).attributes).not.toHaveProperty(["gen_ai.conversation.id"]);
  });

  it.each([null, "", "nonsense", `00-${"0".repeat(32)}-${"0".repeat(16)}-01`])(
    "ignores the trace_id %j",
    (trace_id) => {
      agent("alice").onTurn({}, () => agent("bob").onTurn({ envelope: { trace_id } }, () => {}));
      expect(telemetry.tree()).toEqual(["invoke_agent alice", `  ${TURN}`]);
    },
  );
});

it("keeps two requests apart on one middleware", async () => {
  const bob = agent("bob");
  const serve = (id) =>
    withAttributes({ "acme.tenant": id }, () =>
      bob.onTurn({ conversationId: id }, async () => {
        await setImmediate();
        await bob.onHumanInput({ prompt: MARK }, async () => MARK);
      }),
    );
  await Promise.all(["a", "b"].map(serve));
  await telemetry.settled();
  expect(telemetry.tree()).toEqual([TURN, "  await_human_input bob", TURN, "  await_human_input bob"]);
  const marks = telemetry
    .spans()
    .map(({ attributes }) => attributes["acme.tenant"] + attributes["gen_ai.conversation.id"]);
  expect(marks).toEqual(["aa", "bb", "aa", "bb"]);
});

it("marks a tool that returns its error as failed", async () => {
  const bob = agent("bob");
  bob.onToolExecution({ name: "a" }, (tool) => tool.markFailed(MARK));
  bob.onToolExecution({ name: "b" }, (tool) => tool.markFailed(MARK, "not_found"));
  bob.onToolExecution({ name: "c" }, () => ({ isError: true, content: MARK }));
  bob.onToolExecution({ name: "d" }, () => new RangeError(MARK));
  await telemetry.settled();
  expect(telemetry.tree().map((line) => line.split("!")[1])).toEqual([
    "tool_error",
    "not_found",
    "tool_error",
    "RangeError",
  ]);
});

it("merges two reports of one tool call, but not a tool that calls itself", () => {
  const [bob, adapter] = [agent("bob"), agent()];
  const lookup = { name: "lookup" };
  adapter.onToolExecution({ ...lookup, callId: "1" }, () => bob.onToolExecution(lookup, (tool) => tool.markFailed()));
  bob.onToolExecution(lookup, () => bob.onToolExecution(lookup, () => {}));
  expect(telemetry.tree()).toEqual(["execute_tool lookup !tool_error", "execute_tool lookup", LOOKUP]);
});

it("serves a library that has only callbacks", async () => {
  const adapter = agent("bob");
  const startTime = Date.now() - 5000;
  const turn = adapter.startTurn({ workflow: true }, { startTime });
  const search = adapter.startRetrieval({ query: MARK, topK: 2 }, { parent: turn.context });
  search.run(() => agent().onEmbeddings({ provider: "cohere", model: "e5" }, () => ({ usage: { inputTokens: 3 } })));
  search.end([{ id: "doc", score: 1 }]);
  turn.end();
  turn.fail(new Error("too late"));
  await telemetry.settled();
  expect(telemetry.tree()).toEqual(["invoke_workflow bob", "  retrieval", "    embeddings e5"]);
  expect(telemetry.spans()[0].duration[0]).toBe(5);
});

it("takes any number of turns of which each starts the next, and lets go of the earlier ones", async () => {
  const bob = agent("bob");
  let turn = bob.startTurn();
  const first = new WeakRef(turn);
  for (let count = 0; count < 20_000; count++) {
    const last = turn;
    turn = last.run(() => bob.startTurn());
    last.end();
  }
  turn.end();
  expect(new Set(telemetry.spans().map((span) => span.spanContext().traceId)).size).toBe(1);
  expect(telemetry.spans()).toHaveLength(20_001);
  setFlagsFromString("--expose-gc");
  await setImmediate();
  runInNewContext("gc")();
  expect([first.deref(), turn.open]).toEqual([undefined, false]);
});
