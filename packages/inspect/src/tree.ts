import { addTo, plural, printable, refuseUnknownOptions } from "#common";
import { ATTR_EXCEPTION_STACKTRACE, EVENT_EXCEPTION } from "#conventions/constants";
import { type Inputs, withRereadable } from "#records";
import { parseKeepText } from "#shims/core";
import { isModelCall } from "#traces";
import { INSPECT_OPTIONS, type InspectOptions } from "./options.js";
import { formatCost, formatDuration, formatTime, formatTokens } from "./page/figures.js";
import { loadRun } from "./run/load.js";
import { spanIn } from "./run/places.js";
import type { Channel, Run, RunSpan, Trace } from "./run/types.js";

const MAX_SPANS = 500_000;
/** Deeper spans are not indented further, or a long chain would print a quadratic number of spaces. */
const MAX_INDENT = 40;
const MAX_VALUE_LENGTH = 120;

export interface TreeOptions extends InspectOptions {
  /** Also show error text and the free text in events. */
  content?: boolean;
  /** Keys whose text is shown even without `content`, such as `acme.*`. */
  keepText?: readonly string[];
}

export async function loadTree(inputs: Inputs, options: TreeOptions = {}): Promise<Run> {
  refuseUnknownOptions(options, { ...INSPECT_OPTIONS, content: true, keepText: true });
  const details = { content: options.content ?? false, keepText: parseKeepText(options.keepText), attributes: false };
  return withRereadable(inputs, async (files) => (await loadRun(files, options, details, MAX_SPANS)).run);
}

interface Line {
  depth: number;
  text: string;
}

/** The text of each trace in turn, then of each conversation whose channel has no span. */
export function* treeAsText(run: Run): Generator<string> {
  if (run.traces.length === 0) yield "No trace passes the filters.\n";
  const channels = new Map(run.channels.map((channel) => [channel.span && spanIn(run.traces, channel.span), channel]));
  for (const trace of run.traces) {
    const lines = trace.spans.flatMap((span) => {
      const channel = channels.get(span);
      return [...spanLines(span), ...(channel ? conversationLines(run, channel, span.depth + 1) : [])];
    });
    yield draw(heading(trace), lines);
  }
  for (const channel of run.channels.filter(({ span, messages }) => !span && messages.length > 1)) {
    yield draw(`channel ${channel.id}`, [
      { depth: 0, text: "(its span is not among these)" },
      ...conversationLines(run, channel, 1),
    ]);
  }
  for (const { code, message } of run.caveats) if (code === "unread-input") yield `Caveat: ${printable(message)}\n`;
}

/** The run as one JSON document, in pieces, since the whole may be longer than a string can be. */
export function* treeAsJson({ traces, ...rest }: Run): Generator<string> {
  yield '{"traces":[';
  for (const [at, trace] of traces.entries()) yield `${at > 0 ? "," : ""}${JSON.stringify(trace)}`;
  yield `],${JSON.stringify(rest).slice(1)}\n`;
}

function heading({ id, start, spans, remark }: Trace): string {
  return `trace ${id}  ${formatTime(start)}  ${plural(spans.length, "span")}${remark ? `  (${remark})` : ""}`;
}

function summary(span: RunSpan): string {
  const { name, duration, envelope, tokens, cost, unpriced, repeated, failure, remark, orphan, parentId } = span;
  return [
    name,
    envelope && `${envelope.sender ?? "?"} → ${envelope.audience?.join(", ") ?? "all"}`,
    formatDuration(duration),
    tokens ? formatTokens(tokens) : repeated && `(repeats ${formatTokens(repeated)})`,
    cost !== undefined && formatCost(cost, unpriced),
    isModelCall(span) && !tokens && !repeated && "(no usage)",
    failure !== undefined && `✗ ERROR ${shorten(failure)}`.trimEnd(),
    remark && `(${remark})`,
    orphan && `(orphan: parent ${parentId} is missing)`,
  ]
    .filter(Boolean)
    .join("  ");
}

function spanLines(span: RunSpan): Line[] {
  const links = span.links.map(({ name, target, traceId, spanId }) => {
    return `↗ ${name}: ${target ?? `span ${spanId}, which is missing`} (trace ${traceId.slice(0, 8)})`;
  });
  const notes = [...links, ...eventLines(span)].map((text) => ({ depth: span.depth + 1, text }));
  return [{ depth: span.depth, text: summary(span) }, ...notes];
}

/** Events that read the same are one line with a count. An exception is already on a failed span's own line. */
function eventLines({ events, failure }: RunSpan): string[] {
  const counts = new Map<string, number>();
  for (const { name, fields } of events) {
    if (name === EVENT_EXCEPTION && failure) continue;
    const shown = fields.filter(([key, value]) => value !== null && key !== ATTR_EXCEPTION_STACKTRACE);
    const text = [`• ${name}`, ...shown.map(([key, value]) => `${key.split(".").at(-1)}=${shorten(value ?? "")}`)].join(
      " ",
    );
    addTo(counts, text);
  }
  return [...counts].map(([text, count]) => (count === 1 ? text : `${text}  ×${count}`));
}

function conversationLines(run: Run, { messages }: Channel, depth: number): Line[] {
  return messages.flatMap(({ envelope, from, to, turns }, position) => {
    const { traceId, failure, envelope: facts } = spanIn(run.traces, envelope);
    const failed = failure === undefined ? "" : "  ✗ ERROR";
    const text = `${position + 1}. ${from} → ${to.join(", ") || "all"}  ${facts?.eventType ?? ""}${failed} (trace ${traceId.slice(0, 8)})`;
    return [{ depth, text }, ...turns.map((turn) => ({ depth: depth + 1, text: summary(spanIn(run.traces, turn)) }))];
  });
}

function shorten(text: string): string {
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
}

function draw(title: string, lines: Line[]): string {
  // Drawn from the bottom up, where it is known at which depths a later sibling is still to be reached.
  const continues: boolean[] = [];
  const drawn = lines.toReversed().map(({ depth, text }) => {
    const indent = Math.min(depth, MAX_INDENT);
    let branches = "";
    for (let level = 1; level < indent; level++) branches += continues[level] ? "│  " : "   ";
    if (indent > 0) branches += continues[indent] ? "├─ " : "└─ ";
    continues.length = indent;
    continues[indent] = true;
    return `${branches}${depth > indent ? `(depth ${depth}) ` : ""}${printable(text)}\n`;
  });
  return `${printable(title)}\n${drawn.reverse().join("")}\n`;
}
