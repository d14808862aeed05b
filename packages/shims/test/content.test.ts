import { describe, expect, it } from "vitest";
import { conventions } from "#conventions/data";
import { createContentFilter } from "#shims/core";
import { event, span } from "./support.js";

const { find, strip } = createContentFilter(conventions);

const failed = (stack, message = "SECRET") =>
  span(
    {},
    {
      events: [
        event("exception", { "exception.type": "a.Boom", "exception.message": message, "exception.stacktrace": stack }),
      ],
    },
  );
const stackOf = (record) => record.events[0].attributes["exception.stacktrace"];

it.each([
  "gen_ai.input.messages",
  "gen_ai.prompt",
  "gen_ai.completion.3.tool_calls.0.arguments",
  "ag2.human_input.response",
  "ai.toolCall.args",
  "ai.prompt",
  "llm.output_messages.0.message.content",
  "input.value",
  "traceloop.entity.output",
  "gen_ai.task.input",
  "mcp.response.value",
  "input.images.0.image.url",
])("finds and removes %s", (key) => {
  const record = span({ [key]: "SECRET", "gen_ai.prompt.name": "greeting" });
  expect(find(record)).toEqual([{ in: "attribute", key: key.replace(/\.\d.*/, ".*"), reason: "content" }]);
  expect(strip(record)).toEqual(span({ "gen_ai.prompt.name": "greeting" }));
  expect(record.attributes[key]).toBe("SECRET");
});

it.each([
  ["llm.input_messages", '[{"content":"SECRET"}]'],
  ["tool.parameters", '{"city":"SECRET"}'],
])("removes %s when it holds %s", (key, value) => {
  expect(strip(span({ [key]: value }))).toEqual(span({}));
});

it.each([
  [{ "llm.invocation_parameters": '{"model":"m"}' }, {}],
  [{ "tool.parameters": '{"type":"object","properties":{}}' }, {}],
  [{ reason: "audit" }, { events: [event("retry", { reason: "slow" })] }],
  [{}, { events: [event("closed", { reason: "consulting_complete" })] }],
  [{ "error.type": "Timeout" }, { status_message: "Timeout" }],
  [{}, { status_message: "2 dispatch failure(s)" }],
])("finds none in %j %j", (attributes, fields) => {
  const record = span(attributes, fields);
  expect(find(record)).toEqual([]);
  expect(strip(record)).toBe(record);
});

it.each([
  [{ "llm.invocation_parameters": '{"instructions":"SECRET"}' }, {}],
  [{}, { events: [event("closed", { reason: "SECRET" })] }],
  [{}, { events: [event("gen_ai.user.message", { content: "SECRET" })] }],
  [{}, { links: [{ attributes: { "gen_ai.input.messages": "SECRET" } }] }],
  [{ "gen_ai.tool.call.result": "SECRET" }, { status_message: "SECRET" }],
])("finds and removes it in %j %j", (attributes, fields) => {
  const record = span(attributes, fields);
  expect(find(record)).not.toEqual([]);
  expect(JSON.stringify([find(record), strip(record)])).not.toContain("SECRET");
});

describe("a stack trace", () => {
  const frames = "    at run (file:///app/a.js:1:2)\n    at async Promise.all (index 0)";
  const python = 'Traceback (most recent call last):\n  File "a.py", line 3, in run';

  it.each([
    [`a.Boom: SECRET\n${frames}`, "SECRET", frames],
    [`Error: no\n    at SECRET (b.js:1:1)\n${frames}`, "no\n    at SECRET (b.js:1:1)", `Error:\n${frames}`],
    [`${frames}\nCaused by: Error: SECRET\n    at the SECRET station`, "outer", frames],
    [`${python}\n    raise Boom("SECRET")\na.Boom: SECRET\n`, "SECRET", python],
  ])("%#: keeps only its frames", (stack, message, expected) => {
    const stripped = strip(failed(stack, message));
    expect(stripped.events[0].attributes).toEqual({ "exception.type": "a.Boom", "exception.stacktrace": expected });
    expect(find(stripped)).toEqual([]);
  });

  it.each([frames, `TypeError\n${frames}`, `${python}\n    call(next)\n    ^^^^\na.Boom`])(
    "%#: is no content without a message",
    (stack) => {
      const record = failed(stack, "");
      expect(find(record)).toEqual([]);
      expect(stackOf(strip(record))).toBe(stack);
    },
  );
});
