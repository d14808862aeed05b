import fc from "fast-check";
import { expect, test } from "vitest";
import { conventions } from "#conventions/data";
import { indexRecords } from "#records";
import { createReader, RowWriter, TraceTable } from "#traces";
import { call, node, recordsOf } from "../../../test/support/span-files.js";

const read = createReader(conventions, {});

/** Each span is labelled with its name, and a chunk ends after every `chunkSize` of them. */
function tableOf(records, chunkSize) {
  const writer = new RowWriter();
  const chunks = records.flatMap((record, row) => {
    writer.add(read(record), row, [record.name, undefined], [2 ** 32 - 1 - row]);
    return (row + 1) % chunkSize === 0 ? [writer.take()] : [];
  });
  return new TraceTable(indexRecords(records), [...chunks, writer.take()]);
}

test("gives back what was written, however it was cut into chunks", () => {
  const calls = fc.array(fc.tuple(fc.string(), fc.maxSafeNat(), fc.nat(200)), { minLength: 1 });
  const holds = (all, chunkSize) => {
    const roots = all.map(([model, input, output]) => call(input, output, [], { "gen_ai.request.model": model }));
    expect([...tableOf(recordsOf(roots), chunkSize).traces()].flat()).toMatchObject(
      all.map(([requestModel, input, output], row) => ({
        row,
        role: "model_call",
        duration: row,
        labels: ["chat small", undefined],
        hashes: [2 ** 32 - 1 - row],
        requestModel,
        counted: { input, output },
      })),
    );
  };
  fc.assert(fc.property(calls, fc.integer({ min: 1, max: 5 }), holds), { seed: 9, numRuns: 50 });
});

test("puts parents first in any graph, and marks exactly the spans that are their own ancestors", () => {
  const holds = (parents) => {
    const records = recordsOf([
      node(
        "root",
        {},
        parents.slice(1).map(() => node("child")),
      ),
    ]);
    for (const [row, record] of records.entries()) record.parent_span_id = records[parents[row]]?.span_id ?? null;
    const ancestors = (row) => {
      let above = row;
      return parents.map(() => {
        above = parents[above];
        return above;
      });
    };
    const table = tableOf(records, 3);
    const [spans] = table.traces();
    expect(spans).toHaveLength(parents.length);
    for (const { row, parent, position, inCycle } of spans) {
      expect(parent?.position ?? -1).toBeLessThan(position);
      expect(inCycle).toBe(ancestors(row).includes(row));
    }
    expect([...table.traces()]).toEqual([spans]);
  };
  fc.assert(fc.property(fc.array(fc.nat(8), { minLength: 1, maxLength: 8 }), holds), { seed: 9, numRuns: 100 });
});
