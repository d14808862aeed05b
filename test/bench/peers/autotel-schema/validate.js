// autotel-schema's validateSpan over OTLP lines. Usage: node validate.js CONTRACT SPANS
import { createReadStream, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { defineContract, validateSpan } from "autotel-schema";

const contract = defineContract(JSON.parse(readFileSync(process.argv[2], "utf8")));

function plain({ stringValue, intValue, doubleValue, boolValue, arrayValue }) {
  if (intValue !== undefined) return Number(intValue);
  return stringValue ?? doubleValue ?? boolValue ?? arrayValue?.values?.map(plain);
}

let violations = 0;
for await (const line of createInterface({ input: createReadStream(process.argv[3]), crlfDelay: Infinity })) {
  for (const { scopeSpans } of JSON.parse(line).resourceSpans) {
    for (const span of scopeSpans.flatMap(({ spans }) => spans)) {
      const attributes = {};
      for (const { key, value } of span.attributes ?? []) attributes[key] = plain(value);
      // A contract knows a span by its exact name, so each is filed under its operation.
      violations += validateSpan(
        { name: attributes["gen_ai.operation.name"] ?? span.name, attributes },
        contract,
      ).length;
    }
  }
}
process.exitCode = violations > 0 ? 1 : 0;
