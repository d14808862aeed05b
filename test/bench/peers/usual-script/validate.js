// What a team would write by hand: readline, JSON.parse, and Ajv over the emitted schema.
import { createReadStream, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Ajv2020 } from "ajv/dist/2020.js";

const schema = readFileSync(new URL(import.meta.resolve("spanwright/conventions/record.schema.json")), "utf8");
const validate = new Ajv2020().compile(JSON.parse(schema));

let invalid = 0;
for await (const line of createInterface({ input: createReadStream(process.argv[2]), crlfDelay: Infinity })) {
  if (!validate(JSON.parse(line))) invalid++;
}
process.exitCode = invalid > 0 ? 1 : 0;
