import { ATTR_AG2_AGENT_ID, ATTR_GEN_AI_AGENT_NAME, ATTR_GEN_AI_TOOL_CALL_ARGUMENTS } from "#conventions/constants";
import type { Conventions } from "#model";
import { defineTask, type LogRecord, type Place, type SpanRecord } from "#records";
import { ContentFilter } from "#shims/core";
import { asText, createReader, hashOf, LogWriter, type Reading, RowWriter, unread } from "#traces";
import { createDescriber, type DetailOptions } from "../run/describe.js";
import { describeLog, type LogDetail } from "../run/logs.js";
import type { SpanDetail } from "../run/types.js";
import { type ColumnSpec, createColumnReader, findDimension } from "./dimensions.js";

export interface TableSetup {
  conventions: Conventions;
  columns: ColumnSpec[];
  /** Reads only the spans whose trace id starts with one of these. */
  traces?: string[];
  /** Reads only these spans. */
  spanIds?: Set<string>;
  /** Also describes the spans that are read. */
  keep?: DetailOptions;
}

export const task = defineTask(import.meta.url, (setup: TableSetup) => {
  const { conventions, keep } = setup;
  const readsAnyKey = keep || setup.columns.some(({ dimension }) => findDimension(conventions, dimension).keys);
  const read = createReader(conventions, { skipContent: true, skipHubSpans: !readsAnyKey });
  const filter = keep && !keep.content ? new ContentFilter(conventions, keep.keepText) : undefined;
  const describe = keep && createDescriber(conventions, keep);
  const isMarked = createMarker(setup);
  const columns = setup.columns.map((spec) => createColumnReader(conventions, spec));
  const rows = new RowWriter();
  const logUsage = new LogWriter(conventions);
  /** By column: some span has had a value. */
  const seen = columns.map(() => false);

  return () => {
    const agentNames: [id: string, name: string][] = [];
    const kept: [offset: number, span: SpanDetail][] = [];
    const logs: LogDetail[] = [];
    return {
      record(record: SpanRecord, place: Place) {
        const marked = isMarked(record, place);
        const mayNameAgent = describe && record.attributes[ATTR_AG2_AGENT_ID] !== undefined;
        const reading = marked || mayNameAgent ? read(record) : unread(record);
        // Labels are shown too: as the page's groups, and as the names of links' targets.
        const shown = filter ? stripped(reading, filter) : reading;
        if (describe && marked) kept.push([rows.length, describe(shown, record)]);
        if (describe && reading.role === "lifetime") agentNames.push(agentName(shown));
        const labels = columns.map((column) => column(shown));
        for (let at = 0; at < labels.length; at++) seen[at] ||= labels[at] !== undefined;
        const toolArguments = reading.attributes[ATTR_GEN_AI_TOOL_CALL_ARGUMENTS];
        rows.add(reading, place.end - place.start, labels, toolArguments ? [hashOf(toolArguments)] : []);
      },
      log(log: LogRecord) {
        if (!isMarked(log, { soundIds: true })) return;
        logUsage.add(log);
        const detail = keep && describeLog(log, keep, filter);
        if (detail) logs.push(detail);
      },
      // Metrics have no part in a trace, but a file of them is not unread.
      point() {},
      finish: () => ({ rows: rows.take(), logUsage: logUsage.take(), logs, agentNames, kept, seen }),
    };
  };
});

function stripped(reading: Reading, filter: ContentFilter): Reading {
  const record = filter.strip(reading.record);
  const isConverted = reading.attributes !== reading.record.attributes;
  const holder = { in: "attribute", scope: record.scope?.name } as const;
  const attributes = isConverted ? filter.stripAttributes(reading.attributes, holder) : record.attributes;
  return { ...reading, record, attributes };
}

function createMarker({
  traces,
  spanIds,
}: TableSetup): (record: SpanRecord | LogRecord, place: Pick<Place, "soundIds">) => boolean {
  if (!spanIds) return traces ? ({ trace_id }) => traces.some((id) => trace_id?.startsWith(id)) : () => true;
  // The index keeps only a hash of a malformed id, so such a span is described in case it is wanted.
  return ({ span_id }, { soundIds }) => !soundIds || spanIds.has(span_id ?? "");
}

function agentName({ attributes }: Reading): [id: string, name: string] {
  const id = asText(attributes[ATTR_AG2_AGENT_ID]) ?? "";
  return [id, asText(attributes[ATTR_GEN_AI_AGENT_NAME]) ?? id];
}
