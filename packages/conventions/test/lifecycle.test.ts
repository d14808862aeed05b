import { setImmediate as tick } from "node:timers/promises";
import { context, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { describe, expect, it } from "vitest";
import { chat, executeTool, invokeAgent, networkChannel, networkEnvelope, openaiChat } from "#conventions";
import { createTelemetry } from "#runtime";
import { run } from "../../../test/support/cli.js";
import { startSdk } from "../../../test/support/sdk.js";

function setUp(options = {}, sdkOptions = {}) {
  const sdk = startSdk(sdkOptions);
  return { sdk, t: createTelemetry({ ...sdk.providers, ...options }) };
}

const model = { providerName: "openai", requestModel: "gpt-4o-mini" };
const envelope = { channelId: "c1", senderId: "a", eventType: "ag2.msg.text", envelopeId: "e1" };

describe("run", () => {
  it("writes the name, kind, attributes, stamp and schema URL", () => {
    const { sdk, t } = setUp();
    const result = chat.run(t, model, (span) => {
      span.set({ usageInputTokens: 0, responseId: undefined, responseModel: null, unknown: 1 });
      return 42;
    });

    expect(result).toBe(42);
    const span = sdk.span("chat gpt-4o-mini");
    expect(span.kind).toBe(SpanKind.CLIENT);
    expect(span.status.code).toBe(SpanStatusCode.UNSET);
    expect(span.instrumentationScope.schemaUrl).toBe("https://opentelemetry.io/schemas/1.41.0");
    expect(span.attributes).toStrictEqual({
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai",
      "gen_ai.request.model": "gpt-4o-mini",
      "gen_ai.usage.input_tokens": 0,
      "spanwright.conventions": "gen-ai@1.41",
    });
  });

  it("writes a provider's own fields under the version's keys", () => {
    const { sdk, t } = setUp({ semconv: "1.36" });
    openaiChat.run(t, model, (span) => span.set({ openaiResponseServiceTier: "flex" }));

    expect(sdk.span("chat gpt-4o-mini").attributes["gen_ai.openai.response.service_tier"]).toBe("flex");
  });

  it("shows the sampler the name and all attributes known at the start, but no content", () => {
    const seen = [];
    const shouldSample = (_context, _id, name, _kind, attributes) => {
      seen.push([name, { ...attributes }]);
      return { decision: 2 };
    };
    const { t } = setUp({ captureContent: true, spanAttributes: { team: "a" } }, { sampler: { shouldSample } });
    executeTool.run(t, { toolName: "find", toolCallArguments: { q: 1 } }, () => {});

    expect(seen).toEqual([
      ["execute_tool find", { team: "a", "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "find" }],
    ]);
  });

  it("falls back to a shorter name, and renames the span when the missing field arrives", () => {
    const { sdk, t } = setUp();
    chat.run(t, { providerName: "openai", requestModel: "" }, () => {});
    chat.run(t, { providerName: "openai" }, (span) => span.set({ requestModel: "late" }));
    chat.run(t, { providerName: "openai" }, (span) => span.set({ requestModel: "late" }), { name: "mine" });

    expect(sdk.spans().map(({ name }) => name)).toEqual(["chat", "chat late", "mine"]);
  });

  it("ends an async span when it settles, and nests the spans inside", async () => {
    const { sdk, t } = setUp();
    const pending = invokeAgent.run(t, { agentName: "triage" }, async (span) => {
      await null;
      expect(trace.getActiveSpan()).toBe(span.otel);
      return chat.run(t, model, async () => "done");
    });
    expect(sdk.spans()).toEqual([]);

    expect(await pending).toBe("done");
    const [child, parent] = sdk.spans();
    expect(child.parentSpanContext.spanId).toBe(parent.spanContext().spanId);
    expect(trace.getActiveSpan()).toBeUndefined();
  });

  it("hands back a promise with members of its own, and runs a lazy thenable once, when it is awaited", async () => {
    const { sdk, t } = setUp();
    class ApiPromise extends Promise {}
    const special = ApiPromise.resolve(1);
    const cancellable = Object.assign(Promise.resolve(), { cancel() {} });
    let runs = 0;
    // biome-ignore lint/suspicious/noThenProperty: query builders are such objects
    const lazy = { then: (resolve) => resolve(++runs) };

    expect(chat.run(t, model, () => special)).toBe(special);
    expect(chat.run(t, model, () => cancellable).cancel).toBeTypeOf("function");
    const query = chat.run(t, model, () => lazy);
    await tick();
    expect([query, runs]).toEqual([lazy, 0]);
    expect(await query).toBe(1);
    expect([runs, sdk.spans().length]).toEqual([1, 3]);
  });

  it("leaves the ignored rejection of a promise's subclass for the process to report", async () => {
    const program = `import { chat } from "spanwright/conventions";
      import { createTelemetry } from "spanwright/runtime";
      chat.run(createTelemetry(), { providerName: "a" }, () => class extends Promise {}.reject(new Error("ignored")));`;

    expect(await run(process.execPath, ["--input-type=module", "-e", program])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Error: ignored"),
    });
  });

  it("ends once, and ignores what comes later", () => {
    const { sdk, t } = setUp();
    chat.run(t, model, (span) => {
      span.end();
      span.set({ responseId: "late" });
      span.cancel();
      span.fail(new Error("late"));
    });

    expect(sdk.spans()).toHaveLength(1);
    expect(Object.keys(sdk.spans()[0].attributes)).toHaveLength(4);
  });
});

describe("failure", () => {
  class RateLimitError extends Error {}

  it.each([
    [new TypeError("x"), "TypeError"],
    [new RateLimitError("x"), "RateLimitError"],
    [new DOMException("x", "TimeoutError"), "TimeoutError"],
    ["text", "_OTHER"],
    [undefined, "_OTHER"],
    [{ name: "Alice" }, "_OTHER"],
  ])("records %o once as %s, and rethrows it", async (error, type) => {
    const { sdk, t } = setUp();
    const work = (span) => {
      span.fail(error);
      throw error;
    };
    await expect((async () => chat.run(t, model, work))()).rejects.toBe(error);
    await expect(chat.run(t, model, async (span) => work(span))).rejects.toBe(error);

    expect(sdk.spans()).toHaveLength(2);
    for (const span of sdk.spans()) {
      expect(span.status).toEqual({ code: SpanStatusCode.ERROR });
      expect(span.attributes["error.type"]).toBe(type);
      expect(span.events.map(({ name, attributes }) => [name, attributes["exception.type"]])).toEqual([
        ["exception", type],
      ]);
    }
  });

  it("takes a type and a status that is not content, without an exception", () => {
    const { sdk, t } = setUp();
    chat.run(t, model, (span) => span.fail("secret", { type: "429", message: "expired", exception: false }));

    expect(sdk.spans()[0]).toMatchObject({
      status: { message: "expired" },
      attributes: { "error.type": "429" },
      events: [],
    });
  });

  it("shows an abort as a cancellation, whether it is thrown or only signalled", async () => {
    const { sdk, t } = setUp();
    const signal = AbortSignal.abort();
    await expect(chat.run(t, model, async () => signal.throwIfAborted())).rejects.toBe(signal.reason);
    chat.run(t, model, () => {}, { signal });

    expect(sdk.spans()).toHaveLength(2);
    for (const { attributes, events } of sdk.spans()) {
      expect(attributes).toMatchObject({ "spanwright.cancelled": true, "error.type": "AbortError" });
      expect(events).toEqual([]);
    }
  });

  it("never lets a fault of the SDK or of a value reach the application", () => {
    const explode = () => {
      throw new Error("boom");
    };
    const revoked = Proxy.revocable({}, {});
    revoked.revoke();
    const { sdk, t } = setUp({ captureContent: true }, { spanProcessors: [{ onStart() {}, onEnd: explode }] });
    const broken = createTelemetry({ tracerProvider: { getTracer: () => ({ startSpan: explode }) } });

    expect(chat.run(broken, model, () => 1)).toBe(1);
    expect(chat.run(t, model, (span) => span.set(revoked.proxy) ?? span.fail(revoked.proxy) ?? 2)).toBe(2);
    expect(sdk.spans()[0].attributes["error.type"]).toBe("_OTHER");
  });
});

describe("start", () => {
  it("takes links, events, a parent, a root and times", () => {
    const { sdk, t } = setUp();
    const channel = networkChannel.start(t, { channelId: "c1", manifestType: "consulting" }, { startTime: [100, 0] });
    expect(trace.getActiveSpan()).toBeUndefined();
    channel.addEvent("expectation", { expectationName: "reply_within" }, [101, 0]);
    const links = { inChannel: channel, triggeredBy: [undefined, channel.otel, { traceId: "0", spanId: "0" }] };
    channel.within(() => networkEnvelope.start(t, envelope, { root: true, links }).end());
    executeTool.start(t, { toolName: "a" }, { parent: channel }).end();
    executeTool.start(t, { toolName: "b" }, { parent: trace.setSpan(context.active(), channel.otel) }).end();
    channel.end([102, 0]);

    const [sent, a, b, ended] = sdk.spans();
    const ids = ended.spanContext();
    expect(sent.parentSpanContext).toBeUndefined();
    expect(sent.links).toEqual([
      { context: ids, attributes: { "ag2.link.kind": "in_channel" } },
      { context: ids, attributes: { "ag2.link.kind": "triggered_by" } },
    ]);
    expect([a.parentSpanContext, b.parentSpanContext]).toEqual([ids, ids]);
    expect(ended).toMatchObject({ duration: [2, 0], events: [{ name: "expectation.reply_within", time: [101, 0] }] });
  });
});
