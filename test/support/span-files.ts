import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./paths.js";

const START = Date.UTC(2027, 0, 2, 12);
const hex = (number, digits) => number.toString(16).padStart(digits, "0");

/** A span for `mirrorFile`. `extra` overrides the record's fields; `ms` is its duration. */
export const node = (name, attributes = {}, children = [], { ms = 1, ...extra } = {}) => ({
  name,
  attributes,
  children,
  ms,
  extra,
});

/** Mirror records for some trees, one trace each. Span ids count from 1, and each span starts a millisecond after the last. */
export function recordsOf(roots) {
  const records = [];
  const pending = roots.map((root, trace) => [root, trace + 1, null]).reverse();
  while (pending.length > 0) {
    const [{ name, attributes, children, ms, extra }, trace, parent] = pending.pop();
    const number = records.length + 1;
    records.push({
      attributes,
      end: new Date(START + number + ms).toISOString(),
      events: [],
      kind: "INTERNAL",
      links: [],
      name,
      parent_span_id: parent,
      span_id: hex(number, 16),
      start: new Date(START + number).toISOString(),
      status: "UNSET",
      status_message: null,
      trace_id: hex(trace, 32),
      ...extra,
    });
    for (const child of children.toReversed()) pending.push([child, trace, hex(number, 16)]);
  }
  return records;
}

export function writeRecords(records) {
  const path = join(scratch(), "spans.jsonl");
  writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return path;
}

export const mirrorFile = (...roots) => writeRecords(recordsOf(roots));

export const usage = (input, output) =>
  input === undefined ? {} : { "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output };

export const turn = (name, children, attributes = {}, extra = {}) =>
  node(
    `invoke_agent ${name}`,
    { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name, ...attributes },
    children,
    extra,
  );

export const call = (input, output, children = [], attributes = {}, extra = {}) =>
  node(
    "chat small",
    {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai",
      "gen_ai.request.model": "small",
      ...usage(input, output),
      ...attributes,
    },
    children,
    { kind: "CLIENT", ...extra },
  );

export const tool = (name, children = [], attributes = {}, extra = {}) =>
  node(
    `execute_tool ${name}`,
    { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, ...attributes },
    children,
    extra,
  );

export const usageSpan = (kind, input, output, label = undefined) =>
  node(`record_usage ${kind}`, {
    "ag2.span.type": "usage",
    "ag2.usage.kind": kind,
    "ag2.usage.label": label,
    ...usage(input, output),
  });
