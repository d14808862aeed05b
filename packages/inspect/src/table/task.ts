import {
  ATTR_AG2_AGENT_ID,
  ATTR_AG2_USAGE_LABEL,
  ATTR_GEN_AI_AGENT_NAME,
  ATTR_GEN_AI_RESPONSE_ID,
  ATTR_GEN_AI_TOOL_CALL_ARGUMENTS,
  ATTR_GEN_AI_TOOL_NAME,
} from "#conventions/constants";
import type { Conventions } from "#model";
import { ROLES } from "#model";
import { Column, defineTask, hashText, type Place, type SpanRecord } from "#records";
import { createContentFilter } from "#shims/core";
import { createDescriber, type DetailOptions } from "../run/describe.js";
import type { SpanDetail } from "../run/types.js";
import { type ColumnSpec, createColumnReader, findDimension } from "./dimensions.js";
import { Labels } from "./labels.js";
import { asText, createReader, type Reading, reportedTokens, unread } from "./reading.js";
import { packTokens } from "./usage.js";

export interface TableSetup {
  conventions: Conventions;
  columns: ColumnSpec[];
  /** Marks the spans whose trace id starts with one of these. */
  traces?: string[];
  /** Marks only these spans. */
  spanIds?: Set<string>;
  /** Also describes the marked spans. */
  keep?: DetailOptions;
}

/** A `copy` is a span that an earlier row holds too, as after an exporter's retry. */
export const Flag = { failed: 1, marked: 2, hasUsage: 4, step: 8, copy: 16 } as const;

/** What is kept of each span, as one array per fact. */
export function createColumns() {
  return {
    role: new Column(Uint8Array),
    flags: new Column(Uint8Array),
    /** Microseconds. */
    duration: new Column(Float64Array),
    /** The label of a step's subject. */
    subject: new Column(Int32Array),
    /** A hash of a tool's arguments or of a call's response id, or 0. */
    signature: new Column(Int32Array),
    /** For each span with usage in turn, its packed counts. */
    usage: new Column(Uint8Array),
  };
}

export const createLabelled = () => new Column(Int32Array);

export type Columns = ReturnType<typeof createColumns>;
export type Facts = { [Name in keyof Columns]: Columns[Name]["values"] };

export interface TableChunk {
  facts: Facts;
  /** One for each of the setup's columns. */
  labelled: Int32Array<ArrayBuffer>[];
  labels: Labels["texts"];
  agentNames: [id: string, name: string][];
  kept: [offset: number, span: SpanDetail][];
}

export const task = defineTask(import.meta.url, (setup: TableSetup) => {
  const { conventions, keep } = setup;
  const readsAnyKey = keep || setup.columns.some(({ dimension }) => findDimension(conventions, dimension).keys);
  const read = createReader(conventions, { skipContent: true, skipHubSpans: !readsAnyKey });
  const filter = keep && !keep.content ? createContentFilter(conventions, { keepText: keep.keepText }) : undefined;
  const describe = keep && createDescriber(conventions, keep, filter);
  const isMarked = createMarker(setup);
  const columns = createColumns();
  const labelled = setup.columns.map((spec) => ({
    read: createColumnReader(conventions, spec),
    column: createLabelled(),
  }));

  return () => {
    const labels = new Labels();
    const agentNames: TableChunk["agentNames"] = [];
    const kept: TableChunk["kept"] = [];
    return {
      record(record: SpanRecord, place: Place) {
        const marked = isMarked(record, place);
        const mayNameAgent = describe && record.attributes[ATTR_AG2_AGENT_ID] !== undefined;
        const reading = marked || mayNameAgent ? read(record) : unread(record);
        const visible = filter?.strip(record) ?? record;
        if (describe && marked) kept.push([columns.role.length, describe(reading, visible)]);
        if (describe && reading.role === "lifetime") agentNames.push(agentName(reading));
        addRow(columns, labels, reading, marked);
        columns.duration.push(place.end - place.start);
        // A link shows its target's name from these, also where the target itself is not shown.
        const shown = visible === record ? reading : { ...reading, record: visible };
        for (const { read, column } of labelled) column.push(labels.number(read(shown)));
      },
      finish: (): TableChunk => ({
        facts: Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column.take()])) as Facts,
        labelled: labelled.map(({ column }) => column.take()),
        labels: labels.texts,
        agentNames,
        kept,
      }),
    };
  };
});

function createMarker({ traces, spanIds }: TableSetup): (record: SpanRecord, place: Place) => boolean {
  if (!spanIds) return traces ? ({ trace_id }) => traces.some((id) => trace_id.startsWith(id)) : () => true;
  // The index keeps only a hash of a malformed id, so such a span is described in case it is wanted.
  return ({ span_id }, { soundIds }) => !soundIds || spanIds.has(span_id);
}

function agentName({ attributes }: Reading): [id: string, name: string] {
  const id = asText(attributes[ATTR_AG2_AGENT_ID]) ?? "";
  return [id, asText(attributes[ATTR_GEN_AI_AGENT_NAME]) ?? id];
}

function addRow(columns: Columns, labels: Labels, reading: Reading, marked: boolean): void {
  const { record, role } = reading;
  const tokens = reportedTokens(reading);
  const isStep = tokens || role === "turn" || role === "model_call" || role === "tool";
  const signature = asText(signatureOf(reading));
  columns.role.push(ROLES.indexOf(role));
  columns.flags.push(
    (record.status === "ERROR" ? Flag.failed : 0) |
      (marked ? Flag.marked : 0) |
      (tokens ? Flag.hasUsage : 0) |
      (isStep ? Flag.step : 0),
  );
  columns.subject.push(labels.number(asText(subjectOf(reading))));
  columns.signature.push(signature === undefined ? 0 : hashText(signature));
  if (tokens) packTokens(columns.usage, tokens);
}

function subjectOf({ role, attributes, record }: Reading): unknown {
  if (role === "model_call") return record.scope?.name;
  if (role === "turn") return attributes[ATTR_GEN_AI_AGENT_NAME];
  if (role === "tool") return attributes[ATTR_GEN_AI_TOOL_NAME];
  return role === "roll_up" ? attributes[ATTR_AG2_USAGE_LABEL] : undefined;
}

function signatureOf({ role, attributes }: Reading): unknown {
  if (role === "model_call") return attributes[ATTR_GEN_AI_RESPONSE_ID];
  return role === "tool" ? attributes[ATTR_GEN_AI_TOOL_CALL_ARGUMENTS] : undefined;
}
