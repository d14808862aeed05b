import { readRecords } from "#records";

/** Every span in these inputs, read exactly, in the order of their ids. */
export async function recordsIn(...inputs) {
  const records = [];
  for await (const { record } of readRecords(inputs, { exact: true })) records.push(record);
  return records.sort((a, b) => (a.span_id < b.span_id ? -1 : 1));
}
