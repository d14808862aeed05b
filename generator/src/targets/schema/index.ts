import { type Conventions, findDialect, modelAt, parseSelection } from "#model";
import { recordSchema } from "#model/record-schema";
import { type EmitOptions, type GeneratedFile, NOTICE } from "../../target.js";
import { labelsToWrite } from "../labels.js";
import { recordTypes } from "./record-types.js";
import { recordValidators, valueValidators } from "./validators.js";

/** The schema and the types describe the chosen versions. The validator knows all that can be written. */
export async function emit(conventions: Conventions, options?: EmitOptions): Promise<GeneratedFile[]> {
  const labels = labelsToWrite(conventions, options?.semconv);
  const stamps = labels.reduce((starts, next) => starts.flatMap((start) => next.map((label) => [...start, label])), [
    [],
  ] as string[][]);
  const versions = stamps.map((stamp) => {
    const selection = parseSelection(conventions, stamp.join());
    const model = modelAt(conventions, selection);
    const dialect = findDialect(conventions, selection.dialect ?? "");
    return { stamp: stamp.join(), model, schema: recordSchema(model, dialect?.deviations) };
  });
  const { stamp, model, schema } = versions[0] as (typeof versions)[number];
  const document = { $comment: NOTICE, ...schema, description: `A span that follows ${stamp}.` };
  return [
    { path: "record.schema.json", text: `${JSON.stringify(document, null, 2)}\n` },
    { path: "records.ts", text: await recordTypes(model, schema) },
    { path: "validators.ts", text: recordValidators(versions, labels) },
    { path: "value-validators.ts", text: valueValidators(conventions) },
  ];
}
