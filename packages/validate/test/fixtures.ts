import { join } from "node:path";
import { timestampFromHrTime, toMirrorLine, toOtlpLine } from "#records/core";
import { scratch } from "../../../test/support/paths.js";
import { writeFiles } from "../../../test/support/registry.js";
import { validateFiles } from "../dist/index.js";

export const TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
export const OTHER_TRACE = "0af7651916cd43dd8448eb211c80319c";

export const id = (number) => number.toString(16).padStart(16, "0");
/** A time so many milliseconds into the run. */
export const at = (millis) => timestampFromHrTime([1_800_000_000, (millis + 1e6) * 1e6]);

const withoutUndefined = (object) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));

/** Makes a maker of records. An attribute that is given as `undefined` is left out. */
const maker =
  (name, kind, defaults, base = {}) =>
  (attributes = {}, { n = 1, parent, ...fields } = {}) =>
    withoutUndefined({
      attributes: withoutUndefined({ ...defaults, ...attributes }),
      end: at(1000),
      events: [],
      kind,
      links: [],
      name,
      parent_span_id: parent === undefined ? null : id(parent),
      span_id: id(n),
      start: at(0),
      status: "UNSET",
      status_message: null,
      trace_id: TRACE,
      resource: { "service.name": "shop" },
      ...base,
      ...fields,
    });

const OPERATION = "gen_ai.operation.name";
export const INPUT = "gen_ai.usage.input_tokens";
export const OUTPUT = "gen_ai.usage.output_tokens";
export const CACHE_READ = "gen_ai.usage.cache_read.input_tokens";
export const MESSAGES = "gen_ai.input.messages";
export const CONVERSATION = "gen_ai.conversation.id";
export const PROVIDER = "gen_ai.provider.name";

export const http = maker("GET /orders", "INTERNAL", { "http.request.method": "GET" });
export const chat = maker("chat gpt-4o", "CLIENT", {
  [OPERATION]: "chat",
  [PROVIDER]: "openai",
  "gen_ai.request.model": "gpt-4o",
});
export const tool = maker("execute_tool search", "INTERNAL", {
  [OPERATION]: "execute_tool",
  "gen_ai.tool.name": "search",
});
export const agent = maker("invoke_agent triage", "INTERNAL", {
  [OPERATION]: "invoke_agent",
  "gen_ai.agent.name": "triage",
});
export const workflow = maker("invoke_workflow", "INTERNAL", { [OPERATION]: "invoke_workflow" });
export const channel = maker(
  "network.channel consulting",
  "INTERNAL",
  { "ag2.span.type": "channel", "ag2.network.channel_id": "c1", "ag2.network.manifest_type": "consulting" },
  { trace_id: OTHER_TRACE },
);
export const envelope = maker("network.envelope ag2.msg.text", "PRODUCER", {
  "ag2.span.type": "envelope",
  "ag2.network.channel_id": "c1",
  "ag2.network.event_type": "ag2.msg.text",
  "ag2.network.sender_id": "a1",
});
export const lifetime = maker("agent.lifetime a1", "INTERNAL", {
  "ag2.span.type": "agent_lifetime",
  "ag2.agent.id": "a1",
});
export const ruleSet = maker("agent.rule_set a1", "INTERNAL", { "ag2.span.type": "agent_event", "ag2.agent.id": "a1" });
export const task = maker("network.task task", "INTERNAL", {
  "ag2.span.type": "task",
  "ag2.network.capability": "task",
  "ag2.network.outcome": "completed",
  "ag2.network.task_id": "t1",
});

export const stamp = (version) => ({ "spanwright.conventions": version });
export const event = (name, attributes = {}, millis = 500) => ({ name, attributes, at: at(millis) });
export const link = (kind, n, trace_id = OTHER_TRACE) => ({
  attributes: kind ? { "ag2.link.kind": kind } : {},
  span_id: id(n),
  trace_id,
});

/** A data point of the duration of a model call, as 1.41 defines it. */
export const point = (attributes = {}, fields = {}) => ({
  name: "gen_ai.client.operation.duration",
  description: "",
  unit: "s",
  type: "histogram",
  attributes: withoutUndefined({ [OPERATION]: "chat", [PROVIDER]: "openai", ...attributes }),
  measurement: { count: "1", sum: 0.5 },
  exemplars: [],
  ...fields,
});
/** A log record in the first span. */
export const log = (name, attributes = {}, fields = {}) => ({
  ...{ name, attributes, body: null, at: at(500), observed_at: at(500) },
  ...{ trace_id: TRACE, span_id: id(1), flags: 1, ...fields },
});
/** Records of any signal, each on its own line. */
export const asLines = (...records) => records.map((record) => asOtlp([record])).join("");

export const asMirror = (records) => records.map((record) => `${toMirrorLine(record)}\n`).join("");
export const asOtlp = (records) => `${toOtlpLine(records)}\n`;

/** Validates records, or the text of a file. */
export function check(input, options = {}) {
  const folder = writeFiles({ "spans.jsonl": typeof input === "string" ? input : asMirror([input].flat()) }, scratch());
  return validateFiles([join(folder, "spans.jsonl")], options);
}

export const codesOf = (report) => [...new Set(report.findings.map(({ code }) => code))];
