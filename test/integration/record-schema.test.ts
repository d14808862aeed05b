import { join } from "node:path";
import { expect, it } from "vitest";
import { asMirror, channel, chat, http, tool } from "../../packages/validate/test/fixtures.js";
import { succeed } from "../support/cli.js";
import { root } from "../support/paths.js";
import { python } from "../support/python.js";

const PROGRAM = `
import json, sys
from jsonschema import Draft202012Validator
schema = json.load(open(sys.argv[1], encoding="utf-8"))
Draft202012Validator.check_schema(schema)
validator = Draft202012Validator(schema)
print(json.dumps([validator.is_valid(json.loads(line)) for line in sys.stdin]))
`;

it("loads in Python's jsonschema, and tells good records from bad", async () => {
  const good = [chat({ "gen_ai.input.messages": [{ role: "user", parts: [] }] }), channel(), http()];
  const bad = [chat({ "gen_ai.usage.input_tokens": "12" }), tool({}, { status: "ERROR" }), http({}, { trace_id: "1" })];
  const schema = join(root, "packages/conventions/src/generated/record.schema.json");
  const interpreter = await python("jsonschema", ["jsonschema==4.25.1"]);
  const verdicts = await succeed(interpreter, ["-c", PROGRAM, schema], { input: asMirror([...good, ...bad]) });
  expect(JSON.parse(verdicts)).toEqual([true, true, true, false, false, false]);
});
