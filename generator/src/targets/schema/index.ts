import type { Conventions } from "#model";
import { recordSchema } from "#model/record-schema";
import { type GeneratedFile, NOTICE } from "../../target.js";
import { recordTypes } from "./record-types.js";
import { recordValidators, valueValidators } from "./validators.js";

export async function emit(conventions: Conventions): Promise<GeneratedFile[]> {
  const { model } = conventions;
  const schema = recordSchema(model);
  return [
    { path: "record.schema.json", text: `${JSON.stringify({ $comment: NOTICE, ...schema }, null, 2)}\n` },
    { path: "records.ts", text: await recordTypes(model, schema) },
    { path: "validators.ts", text: recordValidators(schema) },
    { path: "value-validators.ts", text: valueValidators(conventions) },
  ];
}
