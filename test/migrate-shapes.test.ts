import { expect, test } from "vitest";
import { conventions } from "#conventions/data";
import { parseSelection } from "#model";
import { readRecords } from "#records";
import { createConverter, planFor } from "../packages/shims/src/convert.js";
import { createDetector } from "../packages/shims/src/detect.js";
import { SpanDraft } from "../packages/shims/src/span-draft.js";
import { spanEdit } from "../packages/shims/src/steps/index.js";
import { awkwardSpans, sourcesOf } from "./support/awkward-spans.js";
import { recording } from "./support/paths.js";

const recorded = [];
for await (const { record } of readRecords([recording("ag2"), recording("js-frameworks")], { exact: true }))
  recorded.push(record);
const awkward = sourcesOf(conventions).flatMap((source, seed) => awkwardSpans(source, 20, seed));
const eachNew = recorded.map((span, id) => ({ ...span, attributes: { [`id.${id}`]: id, ...span.attributes } }));

/** Runs every step of the plan on every span. */
function createUncached(options) {
  const plans = new Map();
  return (record, source) => {
    if (!plans.has(source)) {
      const edits = planFor(conventions, source, options).flatMap(({ steps, direction }) =>
        steps.flatMap((step) => spanEdit(step, { ...options, conventions, direction }) ?? []),
      );
      plans.set(source, edits);
    }
    const draft = new SpanDraft(record, options.observe);
    for (const edit of plans.get(source)) {
      edit(draft);
      draft.settle();
    }
    return draft.finish(false);
  };
}

test.each(["1.26", "1.41", "0.1.0", "ag2-python"])("deciding once for each shape changes nothing at %s", (to) => {
  const detect = createDetector(conventions);
  const outcomes = (create) => {
    const notes = [];
    const observe = (...note) => notes.push(note.join(": "));
    const convert = create({ to: parseSelection(conventions, to), structured: true, exact: true, observe });
    return [...recorded, ...awkward, ...eachNew].flatMap((record) => {
      const source = detect(record);
      return source ? { record: convert(record, source), notes: notes.splice(0) } : [];
    });
  };
  const expected = outcomes(createUncached);
  expect(expected.filter(({ notes }) => notes.length > 0).length).toBeGreaterThan(300);
  expect(outcomes((options) => createConverter(conventions, options))).toEqual(expected);
});
