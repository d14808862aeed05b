import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { ag2Tool, chat, executeTool, networkChannel } from "#conventions";
import { createTelemetry, withoutMedia } from "#runtime";
import { folderHook } from "#runtime/folder";
import { validateSpans } from "#validate";
import { scratch } from "../../../test/support/paths.js";
import { startSdk } from "../../../test/support/sdk.js";

const INPUT = "gen_ai.input.messages";
const RESULT = "gen_ai.tool.call.result";
const NEW_VARIABLE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_CONTENT";
const OLD_VARIABLE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT";

const said = (content) => ({ role: "user", parts: [{ type: "text", content }] });

function setUp(options = {}, sdkOptions = {}) {
  const sdk = startSdk(sdkOptions);
  const t = createTelemetry({ ...sdk.providers, captureContent: true, ...options });
  const last = () => sdk.spans().at(-1).attributes;
  return {
    sdk,
    t,
    send: (inputMessages) => chat.start(t, { providerName: "openai", inputMessages }).end() ?? last(),
    result: (toolCallResult) => ag2Tool.start(t, { toolName: "f", toolCallResult }).end() ?? last(),
  };
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe("the switch", () => {
  it.each([
    [undefined, undefined, undefined, ""],
    [undefined, undefined, "TRUE", "span"],
    [undefined, "", " span_only ", "span"],
    [undefined, "EVENT_ONLY", "true", "event"],
    [undefined, "SPAN_AND_EVENT", undefined, "span event"],
    [undefined, "NO_CONTENT", "true", ""],
    [undefined, "yes", "true", ""],
    [false, "true", "true", ""],
    [true, "false", "false", "span"],
    ["EVENT_ONLY", "true", undefined, "event"],
  ])("with option %s and variables %s, %s writes to: %s", (captureContent, newer, older, places) => {
    vi.stubEnv(NEW_VARIABLE, newer);
    vi.stubEnv(OLD_VARIABLE, older);
    const { sdk, send } = setUp({ captureContent });

    expect(send([said("hi")])[INPUT]).toBe(places.includes("span") ? JSON.stringify([said("hi")]) : undefined);
    const event = {
      eventName: "gen_ai.client.inference.operation.details",
      attributes: { [INPUT]: [said("hi")], "gen_ai.provider.name": "openai" },
      spanContext: sdk.span("chat").spanContext(),
    };
    expect(sdk.logs()).toMatchObject(places.includes("event") ? [event] : []);
  });

  const mutated = Object.assign(new Error("MARK\nMARK"), { message: "other" });
  const errors = [
    new Error("MARK", { cause: new Error("MARK") }),
    new Error("first\n    at MARK (file.js:1:1)"),
    Object.assign(new Error("x"), { stack: `${new Error("x").stack}\nCaused by: MARK\n    at f (a.js:1:1)` }),
    mutated,
    Object.assign(new Error("Meet\n    at MARK (room 5)\n at MARK, 12:30"), { message: "other" }),
    "MARK",
    { message: "MARK", name: "MARK" },
  ];

  it.each([false, "EVENT_ONLY"])(
    "as %s, keeps error text and close reasons off spans, but not frames",
    (captureContent) => {
      const { sdk, t } = setUp({ captureContent });
      for (const error of errors)
        executeTool.run(t, { toolName: "f", toolCallArguments: "MARK" }, (span) => span.fail(error));
      networkChannel.run(t, { channelId: "c" }, (span) => span.addEvent("closed", { reason: "MARK" }));

      const written = sdk.spans().map(({ name, attributes, events, status }) => ({ name, attributes, events, status }));
      expect(JSON.stringify(written)).not.toContain("MARK");
      expect(written[0].events[0].attributes["exception.stacktrace"]).toMatch(/^ +at .*content\.test/);
    },
  );

  it("as EVENT_ONLY, sends a tool's content in Spanwright's own event, and no event without content", () => {
    const { sdk, t } = setUp({ captureContent: "EVENT_ONLY" });
    executeTool.run(t, { toolName: "f" }, (span) => span.set({ toolCallResult: { paid: true } }));
    executeTool.run(t, { toolName: "g" }, () => {});

    expect(sdk.span("execute_tool f").attributes).not.toHaveProperty([RESULT]);
    expect(sdk.logs()).toMatchObject([
      {
        eventName: "spanwright.operation.details",
        attributes: { "gen_ai.tool.name": "f", [RESULT]: { paid: true } },
        spanContext: sdk.span("execute_tool f").spanContext(),
      },
    ]);
  });

  it("writes error text when it is on", () => {
    const { sdk, t } = setUp();
    executeTool.run(t, { toolName: "f" }, (span) => span.fail(new TypeError("why")));

    expect(sdk.spans()[0]).toMatchObject({
      status: { message: "why" },
      events: [
        {
          attributes: {
            "exception.message": "why",
            "exception.stacktrace": expect.stringMatching(/^TypeError: why\n +at /),
          },
        },
      ],
    });
  });
});

describe("serialising", () => {
  it("writes any JSON value as JSON.stringify would, and text as it is", () => {
    const { result } = setUp();
    fc.assert(
      fc.property(fc.jsonValue(), (value) => {
        expect(result(value)[RESULT]).toBe(
          value === null ? undefined : typeof value === "string" ? value : JSON.stringify(value),
        );
      }),
      { seed: 1 },
    );
    expect(result('{ "id": 12345678901234567890 }')[RESULT]).toBe('{ "id": 12345678901234567890 }');
    expect(result(JSON.parse('{"__proto__":{"a":1}}'))[RESULT]).toBe('{"__proto__":{"a":1}}');
  });

  it("survives cycles, BigInt, throwing getters and binary data", () => {
    const shared = { n: 1n };
    const value = {
      twice: [shared, shared],
      at: new Date(0),
      bytes: [Buffer.alloc(3), new Float32Array(2), new ArrayBuffer(5), Buffer.alloc(0)],
      files: [new Blob(["ab"]), new File(["abc"], "a.txt"), new DataView(new ArrayBuffer(4))],
      get broken() {
        throw new Error();
      },
    };
    Object.assign(value, { self: value });

    expect(JSON.parse(setUp().result(value)[RESULT])).toMatchObject({
      twice: [{ n: "1" }, { n: "1" }],
      at: "1970-01-01T00:00:00.000Z",
      bytes: ["[Buffer: 3 bytes]", "[Float32Array: 8 bytes]", "[ArrayBuffer: 5 bytes]", "[Buffer: 0 bytes]"],
      files: ["[Blob: 2 bytes]", "[File: 3 bytes]", "[DataView: 4 bytes]"],
      broken: "[error]",
      self: "[cycle]",
    });
  });

  it("stops at a depth, and in a graph that unfolds without end", () => {
    const { result } = setUp();
    let [deep, wide] = [{}, {}];
    for (let level = 0; level < 100_000; level++) deep = { deep };
    for (let level = 0; level < 60; level++) wide = [wide, wide];

    expect(result(deep)[RESULT]).toContain("[truncated]");
    expect(result(wide)["spanwright.truncated"]).toBe(true);
  });

  it("writes content as it was when it was given, and never changes it", () => {
    const { sdk, t } = setUp();
    const inputMessages = [said("first")];
    const outputMessages = [Object.freeze({ role: "assistant", parts: [] })];
    chat.run(t, { providerName: "openai", inputMessages }, (span) => {
      inputMessages.push(said("later"));
      span.set({ outputMessages, responseFinishReasons: ["stop"] });
    });

    expect(sdk.spans()[0].attributes).toMatchObject({
      [INPUT]: JSON.stringify([said("first")]),
      "gen_ai.output.messages": '[{"role":"assistant","parts":[],"finish_reason":"stop"}]',
    });
  });

  it("describes base64 media on request", () => {
    const media = [
      { image_url: { url: "data:image/png;base64,AAAAAA==" } },
      { type: "blob", mime_type: "audio/wav", content: "AAAA" },
      { source: { type: "base64", media_type: "image/gif", data: "AAA=" } },
      { type: "text", media_type: "text/plain", data: "words" },
    ];
    const described = [
      { image_url: { url: "[image/png: 4 bytes]" } },
      { ...media[1], content: "[audio/wav: 3 bytes]" },
      { source: { ...media[2].source, data: "[image/gif: 2 bytes]" } },
      media[3],
    ];

    expect(withoutMedia(media)).toEqual(described);
    expect(withoutMedia(described)).toEqual(described);
  });
});

describe("bounds", () => {
  it("cuts messages inside their structure, under a bound in bytes or the SDK's limit", () => {
    const text = fc.string({ unit: "grapheme", maxLength: 40 }).map((text) => text.repeat(20));
    const limits = fc.record({ limit: fc.integer({ min: 100, max: 3000 }), bySdk: fc.boolean() });
    fc.assert(
      fc.property(fc.array(text.map(said), { minLength: 1, maxLength: 30 }), limits, (messages, { limit, bySdk }) => {
        const { sdk, send } = bySdk
          ? setUp({}, { spanLimits: { attributeValueLengthLimit: limit } })
          : setUp({ maxContentBytes: limit });
        const attributes = send(messages);
        const written = attributes[INPUT];

        expect(bySdk ? written.length : Buffer.byteLength(written)).toBeLessThanOrEqual(limit);
        expect(written).not.toMatch(/\\ud[89ab]/i);
        expect(attributes["spanwright.truncated"]).toBe(written === JSON.stringify(messages) ? undefined : true);
        expect(validateSpans(sdk.spans()).findings).toEqual([]);
      }),
      { seed: 2, numRuns: 60 },
    );
  });

  it("keeps the first and the latest of a long history, and most of the room", () => {
    const written = setUp().send(Array.from({ length: 5000 }, (_, index) => said(`${index} ${"word ".repeat(400)}`)))[
      INPUT
    ];

    const turns = JSON.parse(written).map(({ parts }) => Number.parseInt(parts[0].content, 10));
    expect([turns[0], turns.at(-1)]).toEqual([0, 4999]);
    expect(written.length).toBeGreaterThan(65536 / 2);
    expect(written.length).toBeLessThanOrEqual(65536);
  });

  it("cuts a result to its own cap, and says so as AG2 does", () => {
    const { result } = setUp({ maxContentChars: { [RESULT]: 40 } });

    expect(result("x".repeat(41))).toMatchObject({
      [RESULT]: `${"x".repeat(26)}...[truncated]`,
      "ag2.tool.call.result.truncated": true,
    });
    expect(JSON.parse(result(JSON.stringify({ a: "x".repeat(99) }))[RESULT]).a).toMatch(/^x+\.\.\.\[truncated]$/);
    expect(result("x".repeat(40))).not.toHaveProperty(["ag2.tool.call.result.truncated"]);
  });
});

describe("the hook", () => {
  it("redacts content and error text, in spans and events", () => {
    const contentHook = (value) => JSON.parse(JSON.stringify(value).replaceAll("SECRET", "***"));
    const { sdk, t } = setUp({ contentHook, captureContent: "SPAN_AND_EVENT" });
    chat.run(t, { providerName: "openai", inputMessages: [said("a SECRET")] }, (span) =>
      span.fail(new Error("SECRET")),
    );

    const [{ attributes, events, status }] = sdk.spans();
    expect(JSON.stringify([attributes, events, status, sdk.logs()[0].attributes])).not.toContain("SECRET");
    expect([attributes[INPUT], status.message]).toEqual([JSON.stringify([said("a ***")]), "***"]);
  });

  it("writes nothing if the hook throws, and does not run with capture off", () => {
    const contentHook = vi.fn(() => {
      throw new Error();
    });
    setUp({ contentHook, captureContent: false }).send([said("hi")]);
    expect(contentHook).not.toHaveBeenCalled();

    const { sdk, send } = setUp({ contentHook, captureContent: "SPAN_AND_EVENT" });
    expect(send([said("hi")])).not.toHaveProperty([INPUT]);
    expect(sdk.logs()[0].attributes).not.toHaveProperty([INPUT]);
  });

  it("writes nothing for an async hook, whose reference still arrives", () => {
    const contentHook = async (_value, _attribute, span) => span.set({ inputMessagesRef: "s3://bucket/1" });
    const attributes = setUp({ contentHook }).send([said("hi")]);

    expect(attributes).not.toHaveProperty([INPUT]);
    expect(attributes[`${INPUT}_ref`]).toBe("s3://bucket/1");
  });

  it("can be withoutMedia", () => {
    const image = (content) => [{ role: "user", parts: [{ type: "blob", mime_type: "image/png", content }] }];

    expect(setUp({ contentHook: withoutMedia }).send(image("AAAA"))[INPUT]).toBe(
      JSON.stringify(image("[image/png: 3 bytes]")),
    );
  });

  it("moves whole messages to private files, once each, and leaves a reference", () => {
    const folder = join(scratch(), "content");
    const { sdk, send, result } = setUp({ contentHook: folderHook(folder) });
    const messages = [said("x".repeat(100_000))];
    send(JSON.stringify(messages));
    const attributes = send(messages);

    const file = new URL(attributes[`${INPUT}_ref`]);
    expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(messages);
    expect([statSync(file).mode & 0o777, readdirSync(folder).length]).toEqual([0o600, 1]);
    expect(attributes).not.toHaveProperty([INPUT]);
    expect(result("stays")[RESULT]).toBe("stays");
    expect(validateSpans(sdk.spans()).findings).toEqual([]);
  });

  it("says once that the folder cannot be written, and leaves no false reference", () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const blocked = join(scratch(), "file");
    writeFileSync(blocked, "");
    const { send } = setUp({ contentHook: folderHook(blocked) });
    send([said("a")]);

    expect(Object.keys(send([said("b")])).filter((key) => key.startsWith(INPUT))).toEqual([]);
    expect(warn).toHaveBeenCalledOnce();
  });
});
