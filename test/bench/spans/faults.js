const FAULTS = [
  function dropKey({ attributes }, key) {
    delete attributes[key];
  },
  function misspellKey({ attributes }, key) {
    attributes[key.slice(0, -1)] = attributes[key];
    delete attributes[key];
  },
  function changeType({ attributes }, key) {
    attributes[key] = typeof attributes[key] === "string" ? 7 : String(attributes[key]);
  },
  function endBeforeStart(record) {
    [record.start, record.end] = [record.end, record.start];
  },
  function loseParent(record, _, maker) {
    record.parent_span_id = maker.hex(16);
  },
  function rename(record) {
    record.name = `my ${record.name}`;
  },
  function changeKind(record) {
    record.kind = "CONSUMER";
  },
];

/** Gives a record one of the faults that real emitters have. */
export function damage(record, maker) {
  maker.pick(FAULTS)(record, maker.pick(Object.keys(record.attributes)), maker);
}
