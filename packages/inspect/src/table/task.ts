import {
  ATTR_AG2_AGENT_ID,
  ATTR_AG2_USAGE_LABEL,
  ATTR_GEN_AI_AGENT_NAME,
  ATTR_GEN_AI_TOOL_CALL_ARGUMENTS,
  ATTR_GEN_AI_TOOL_NAME,
} from "#conventions/constants";
import type { Conventions } from "#model";
import { Column, defineTask, hashText, microsOf, type SpanRecord } from "#records";
import { createDescriber, type DetailOptions } from "../run/describe.js";
import type { SpanDetail } from "../run/types.js";
import { type ColumnSpec, createColumnReader } from "./dimensions.js";
import { Labels } from "./labels.js";
import { asText, createReader, type Reading, reportedTokens } from "./reading.js";
import { ROLES, type Role } from "./roles.js";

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

export const Flag = { failed: 1, marked: 2, hasUsage: 4 } as const;

/** What is kept of each span, as one array per fact. */
export function createColumns() {
  return {
    role: new Column(Uint8Array),
    flags: new Column(Uint8Array),
    /** Microseconds. */
    duration: new Column(Float64Array),
    /** The label of the agent, tool or worker that the span is about. */
    subject: new Column(Int32Array),
    /** A hash of a tool's arguments, or 0. */
    toolArguments: new Column(Int32Array),
    /** For each span with usage in turn, its counts. */
    usage: new Column(Float64Array),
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

const SUBJECT_KEYS: Partial<Record<Role, string>> = {
  agent: ATTR_GEN_AI_AGENT_NAME,
  tool: ATTR_GEN_AI_TOOL_NAME,
  rollUp: ATTR_AG2_USAGE_LABEL,
};

export const task = defineTask(
  import.meta.url,
  ({ conventions, columns: specs, traces, spanIds, keep }: TableSetup) => {
    const read = createReader(conventions, { skipContent: true });
    const describe = keep && createDescriber(conventions, keep);
    const columns = createColumns();
    const labelled = specs.map((spec) => ({ read: createColumnReader(conventions, spec), column: createLabelled() }));

    return () => {
      const labels = new Labels();
      const agentNames: TableChunk["agentNames"] = [];
      const kept: TableChunk["kept"] = [];
      return {
        record(record: SpanRecord) {
          const reading = read(record);
          const marked = spanIds?.has(record.span_id) ?? traces?.some((id) => record.trace_id.startsWith(id)) ?? true;
          if (marked && describe) kept.push([columns.role.length, describe(reading)]);
          if (reading.role === "lifetime") agentNames.push(agentName(reading));
          addRow(columns, labels, reading, marked);
          for (const { read, column } of labelled) column.push(labels.number(read(reading)));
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
  },
);

function agentName({ attributes }: Reading): [id: string, name: string] {
  const id = String(attributes[ATTR_AG2_AGENT_ID]);
  return [id, asText(attributes[ATTR_GEN_AI_AGENT_NAME]) ?? id];
}

function addRow(columns: Columns, labels: Labels, reading: Reading, marked: boolean): void {
  const { record, attributes, role } = reading;
  const tokens = reportedTokens(reading);
  const subjectKey = SUBJECT_KEYS[role];
  columns.role.push(ROLES.indexOf(role));
  columns.flags.push(
    (record.status === "ERROR" ? Flag.failed : 0) | (marked ? Flag.marked : 0) | (tokens ? Flag.hasUsage : 0),
  );
  columns.duration.push(microsOf(record.end) - microsOf(record.start));
  columns.subject.push(labels.number(subjectKey && asText(attributes[subjectKey])));
  const toolArguments = role === "tool" ? asText(attributes[ATTR_GEN_AI_TOOL_CALL_ARGUMENTS]) : undefined;
  columns.toolArguments.push(toolArguments === undefined ? 0 : hashText(toolArguments));
  if (tokens) {
    for (const count of [tokens.input, tokens.output, tokens.cacheRead, tokens.cacheWrite, tokens.reasoning]) {
      columns.usage.push(count);
    }
  }
}
