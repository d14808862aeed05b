// With capture off, no route takes content or an error's text to a span.
import { execFileSync } from "node:child_process";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as generated from "#conventions";
import { createTelemetry, withAttributes } from "#runtime";
import { validateSpans } from "#validate";
import { startSdk } from "../../../test/support/sdk.js";

const { conventions, executeTool, plan } = generated;
const MARK = "CANARY";

const written = (sdk) =>
  JSON.stringify(sdk.spans().map(({ name, attributes, events, status }) => [name, attributes, events, status]));

describe("custom attributes", () => {
  const ours = conventions.model.attributes.filter(({ id }) => id.includes("."));
  const CONTENT = [
    ...ours.filter(({ content }) => content).map(({ id }) => id),
    ...["gen_ai.prompt", "gen_ai.completion", "gen_ai.prompt.0.content", "gen_ai.completion.0.tool_calls.0.arguments"],
    ...["error.message", "exception.stacktrace", "ai.toolCall.args", "input.value"],
  ];
  const BUILDERS = conventions.model.spans.flatMap(({ builders }) =>
    builders.map(({ name }) => Reflect.get(generated, name)),
  );
  const marked = (keys) => Object.fromEntries(keys.map((key) => [key, MARK]));

  describe.each([
    [
      "spanAttributes",
      (builder, options, spanAttributes) => builder.start(createTelemetry({ ...options, spanAttributes }), {}),
    ],
    ["attributes", (builder, options, attributes) => builder.start(createTelemetry(options), {}, { attributes })],
    [
      "withAttributes",
      (builder, options, attributes) =>
        withAttributes(attributes, () => withAttributes({}, () => builder.start(createTelemetry(options), {}))),
    ],
  ])("through %s", (_, start) => {
    // Near the SDK's limit, a span writes its custom attributes by another way.
    it.each([
      ["1.36", 128],
      ["1.41", 128],
      ["1.41", 12],
      ["0.1.0", 128],
      ["ag2-python", 128],
    ])("are kept off every span of %s if they are content, with room for %d", (semconv, attributeCountLimit) => {
      const sdk = startSdk({ spanLimits: { attributeCountLimit } });
      for (const captureContent of [false, "EVENT_ONLY"]) {
        const options = { ...sdk.providers, semconv, captureContent };
        for (const builder of BUILDERS) start(builder, options, marked(CONTENT)).end();
      }
      expect(sdk.spans()).toHaveLength(BUILDERS.length * 2);
      expect(written(sdk)).not.toContain(MARK);
    });

    it("are written if they are not content", () => {
      const sdk = startSdk();
      const others = ["acme.result", "reason", "gen_ai.prompt.0.role", "my.gen_ai.prompt"];
      for (const key of [...ours.map(({ id }) => id), ...others].filter((key) => !CONTENT.includes(key))) {
        start(plan, { ...sdk.providers, semconv: "0.1.0" }, marked([key])).end();
        expect(sdk.spans().at(-1).attributes).toHaveProperty([key]);
      }
    });

    it("pass the hook and the size limit when capture is on", () => {
      const sdk = startSdk();
      const contentHook = (text) => text.toLowerCase().repeat(9);
      start(plan, { ...sdk.providers, captureContent: true, contentHook, maxContentBytes: 20 }, marked(CONTENT)).end();
      for (const key of CONTENT) expect(sdk.spans()[0].attributes[key], key).toBe("canary...[truncated]");
    });
  });
});

describe("a stack trace", () => {
  function setUp(captureContent = false) {
    const sdk = startSdk();
    const t = createTelemetry({ ...sdk.providers, captureContent });
    const stackOf = (error) => {
      executeTool.run(t, { toolName: "f" }, (span) => span.fail(error));
      return sdk.spans().at(-1).events[0].attributes["exception.stacktrace"];
    };
    return { sdk, stackOf };
  }

  function thrownBy(work) {
    try {
      work();
    } catch (error) {
      return error;
    }
  }

  /** The stack keeps the first message, as it does once a logger has read it. */
  function reworded(message, reword) {
    const error = new Error(message);
    error.stack.toString();
    error.message = reword(message);
    return error;
  }

  const LIKE_FRAMES = [
    `    at ${MARK} clinic on Monday 10:30:00`,
    `    at ${MARK} Main Street (10:30:00)`,
    `    at ${MARK}:1:2`,
    `    at ${MARK}@example.com:10:30`,
    `    at the ${MARK} (<anonymous>)`,
  ];
  const REAL_FRAMES = [`    at ${MARK} (/srv/${MARK}.js:1:2)`, `    at file:///${MARK}.mjs:1:2`];
  const messagesOf = (lines) =>
    fc
      .array(fc.constantFrom("", MARK, `${MARK}\r`, ...lines), { maxLength: 5 })
      .map((rest) => [MARK, ...rest].join("\n"));

  it.each([
    ["left as it is", (message) => message],
    ["put behind other text", (message) => `Booking failed: ${message}`],
    ["put between other texts", (message) => `Booking failed:\n${message} (attempt 2)`],
  ])("keeps its frames and no line of a message that is %s", (_, reword) => {
    const { sdk, stackOf } = setUp();
    fc.assert(
      fc.property(messagesOf([...LIKE_FRAMES, ...REAL_FRAMES]), (message) => {
        expect(stackOf(reworded(message, reword))).toMatch(/^ {4}at \S*capture-off\.test/);
      }),
      { seed: 1 },
    );
    expect(written(sdk)).not.toContain(MARK);
    expect(validateSpans(sdk.spans(), { forbidContent: true }).findings).toEqual([]);
  });

  it.each([
    ["replaced", () => "Booking failed", [...LIKE_FRAMES, ...REAL_FRAMES]],
    ["emptied", () => "", [...LIKE_FRAMES, ...REAL_FRAMES]],
    ["redacted", (message) => message.replaceAll(MARK, "***"), [...LIKE_FRAMES, ...REAL_FRAMES]],
    ["cut to its first line", (message) => message.split("\n")[0], LIKE_FRAMES],
  ])("has no line of a message that was %s", (_, reword, lines) => {
    const { sdk, stackOf } = setUp();
    fc.assert(
      fc.property(messagesOf(lines), (message) => void stackOf(reworded(message, reword))),
      { seed: 2 },
    );
    expect(written(sdk)).not.toContain(MARK);
  });

  it.each([
    ["a script's source", () => runInNewContext(`"${MARK}"; null.x`)],
    ["generated code", () => new Function(`function ${MARK}() { null.x } ${MARK}()`)()],
    ["a name made of text", () => ({ [`find ${MARK}`]: () => null.x })[`find ${MARK}`]()],
    ["a name made of one word", () => ({ [MARK]: () => null.x })[MARK]()],
    ["a child's output", () => execFileSync("sh", ["-c", `echo "${REAL_FRAMES[0]}" >&2; exit 1`], { stdio: "pipe" })],
  ])("keeps the caller's frames, without %s", (_, work) => {
    const stack = setUp().stackOf(thrownBy(work));
    expect(stack).toContain("capture-off.test");
    expect(stack).not.toContain(MARK);
  });

  it.each([
    ["at async Promise.all (index 0)"],
    ["at new Promise (<anonymous>)"],
    ["at process.processTicksAndRejections (node:internal/process/task_queues:95:5)"],
    ["at Object.run [as execute] (C:\\My Apps\\agent.cjs:1:2)"],
    ["at #send (/srv/my app/(api)/route.ts:1:2)"],
    ["at POST (webpack-internal:///(rsc)/./app/route.ts:1:2)"],
    ["at fetch (index.js:1:2)"],
    [`at run (https://example.com/a.js?key=${MARK}:1:2)`, "at run (https://example.com/a.js:1:2)"],
    [`at data:text/javascript,const q='${MARK}';null.x:1:2`, null],
    [`at run (data:text/javascript,'${MARK}'//a.js:1:2)`, null],
    [`at /${`${MARK} (`.repeat(100_000)}.js:1:2`, null],
  ])("reads the frame %# with capture on", (frame, expected = frame) => {
    const error = Object.assign(new Error("x"), { stack: `Error: x\n    ${frame}` });
    expect(setUp(true).stackOf(error)).toBe(expected === null ? undefined : `Error: x\n    ${expected}`);
  });
});
