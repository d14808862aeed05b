// What `next` gives comes back with its class and members, and is still followed to its end.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { TelemetryMiddleware } from "#middleware";
import { useTelemetry } from "../../../test/support/agent-telemetry.js";
import { drain, Feed, Receipt, streamOf } from "./support.js";

const telemetry = useTelemetry();
const TURN = "invoke_agent bob";
const turnOf = (result) => new TelemetryMiddleware({ agentName: "bob" }).onTurn({}, () => result);

async function expectSpans(...tree) {
  await telemetry.settled();
  expect(telemetry.tree()).toEqual(tree);
}

describe("a subclass of Response", () => {
  const decode = (chunks) => Buffer.concat(chunks).toString();
  const piped = async ({ body }) => {
    const chunks = [];
    await body.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
    return decode(chunks);
  };

  it.each([
    ["text", (response) => response.text()],
    ["clone", (response) => response.clone().text()],
    ["pipeTo", piped],
    ["pipeThrough", async ({ body }) => (await drain(body.pipeThrough(new TextDecoderStream()))).join("")],
    ["tee", async ({ body }) => decode(await drain(body.tee()[0]))],
    ["values", async ({ body }) => decode(await drain(body.values()))],
    ["another response", (response) => new Response(response.body, response).text()],
  ])("stays the same object through two turns, which last until it is read by %s", async (_, read) => {
    const original = new Receipt("abc");
    const middleware = new TelemetryMiddleware({ agentName: "alice" });
    const response = middleware.onTurn({}, () => turnOf(original));
    expect([response === original, response.number, telemetry.tree()]).toEqual([true, 7, []]);
    expect(await read(response)).toBe("abc");
    await expectSpans("invoke_agent alice", `  ${TURN}`);
  });

  it("cancels its turn when its body is cancelled", async () => {
    await turnOf(new Receipt("abc")).body.cancel();
    await expectSpans(`${TURN} (cancelled)`);
  });
});

it.each([
  ["Response", () => new Response("abc"), (response) => response.text()],
  ["ReadableStream", () => ReadableStream.from(["abc"]), drain],
])("keeps what the application added to a %s", async (_, create, read) => {
  const original = Object.assign(create(), { [Symbol.for("tenant")]: "acme" });
  expect(turnOf(original)).toBe(original);
  await read(original);
  await expectSpans(TURN);
});

it("keeps where a fetched response came from, in its clones too", async () => {
  const server = createServer((_, response) => response.end("abc"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/`;
  const response = await turnOf(fetch(url));
  expect([response.url, response.clone().url, await response.text()]).toEqual([url, url, "abc"]);
  await expectSpans(TURN);
});

it("lets a stream be peeked at, and then read in another way", async () => {
  const feed = turnOf(new Feed(streamOf([1, 2, 3])));
  const reader = feed.getReader();
  await reader.read();
  reader.releaseLock();
  expect(await drain(feed)).toEqual([2, 3]);
  await expectSpans(TURN);
});

it("leaves a frozen stream with private fields as it is", async () => {
  class Letters {
    #letters = ["a", "b"];
    [Symbol.asyncIterator]() {
      return streamOf(this.#letters);
    }
  }
  expect(await drain(turnOf(Object.freeze(new Letters())))).toEqual(["a", "b"]);
  await expectSpans(TURN);
});

describe("a promise", () => {
  /** Runs on each `then` or `catch`, and not before, as a query builder does. */
  class Query {
    #run: () => Promise<unknown>;
    constructor(run) {
      this.#run = run;
    }
    where() {
      return this;
    }
    // biome-ignore lint/suspicious/noThenProperty: query builders are such objects
    then(...handlers) {
      return this.#run().then(...handlers);
    }
    catch(handler) {
      return this.#run().catch(handler);
    }
  }
  class Job extends Promise {}

  describe.each([
    ["of a subclass", (run) => Job.resolve(run())],
    ["with a method of its own", (run) => Object.assign(run(), { cancel() {} })],
    ["of another realm", (run) => runInNewContext("Promise").resolve(run())],
    ["that is frozen", (run) => Object.freeze(new Query(run))],
    ["that is a query builder", (run) => new Query(run)],
    // biome-ignore lint/suspicious/noThenProperty: the least that can be awaited
    ["with a bare then", (run) => ({ then: (...handlers) => void run().then(...handlers) })],
  ])("%s", (_, promiseOf) => {
    it("keeps its class and keys, and runs once", async () => {
      const run = vi.fn(async () => "done");
      const original = promiseOf(run);
      const keys = Object.keys(original);
      const returned = turnOf(original);
      expect([returned.constructor === original.constructor, Object.keys(returned)]).toEqual([true, keys]);
      expect([await returned, run.mock.calls.length]).toEqual(["done", 1]);
    });

    it("fails its turn, and leaves no rejection unhandled once the application has caught it", async () => {
      const error = new RangeError();
      const returned = turnOf(promiseOf(() => Promise.reject(error)));
      expect(await (returned.catch ? returned : Promise.resolve(returned)).catch((thrown) => thrown)).toBe(error);
      await expectSpans(Object.isFrozen(returned) ? TURN : `${TURN} !RangeError`);
    });
  });

  it("is not started before the application has finished building it", async () => {
    const run = vi.fn(async () => {});
    const query = turnOf(new Query(run));
    await new Promise(setImmediate);
    expect([run.mock.calls, telemetry.tree()]).toEqual([[], []]);
    await query.where();
    expect(Object.getOwnPropertyNames(query)).toEqual([]);
    await expectSpans(TURN);
  });

  it("may be handled through a method of its own", async () => {
    const failing = Promise.reject(new RangeError());
    const request = turnOf(Object.assign(failing, { json: async () => JSON.parse(await failing) }));
    await expect(request.json()).rejects.toThrow(RangeError);
    await expectSpans(`${TURN} !RangeError`);
  });

  it("keeps the child of execFile", async () => {
    const running = promisify(execFile)(process.execPath, ["--version"]);
    const returned = turnOf(running);
    expect(returned.child).toBe(running.child);
    await returned;
    await expectSpans(TURN);
  });
});

it.each(["onTurn", "onLlmCall", "onToolExecution", "onHumanInput", "onEmbeddings", "onRetrieval"])(
  "%s runs none of a result's getters",
  async (method) => {
    const get = vi.fn();
    class Result {}
    const names = "data response text usage model id type object choices messages finishReason isError".split(" ");
    for (const name of names) Object.defineProperty(Result.prototype, name, { get });
    const trace = (result) => new TelemetryMiddleware()[method]({ name: "find" }, () => result);
    trace(new Result());
    await drain(trace(streamOf([new Result()])));
    expect(get).not.toHaveBeenCalled();
  },
);
