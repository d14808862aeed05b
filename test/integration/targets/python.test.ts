import { beforeAll, expect, test } from "vitest";
import { generate } from "#generator";
import { loadRegistry } from "#registry";
import { registryVersions } from "../../../generator/src/targets/typescript/versions.js";
import { AWKWARD, AWKWARD_KEY, loadAwkwardRegistry } from "../../support/awkward-registry.js";
import { run, succeed } from "../../support/cli.js";
import { hasShared, shared } from "../../support/paths.js";
import { python } from "../../support/python.js";
import { manifest, writeFiles } from "../../support/registry.js";

let interpreter = "";
beforeAll(async () => {
  interpreter = await python("mypy", ["mypy~=1.18", "opentelemetry-sdk==1.46.2"]);
});

async function project(conventions, program, semconv = undefined) {
  const cwd = writeFiles({ "app.py": program });
  await generate(conventions, { out: cwd, targets: ["python"], semconv });
  return {
    check: async () => (await run(interpreter, ["-m", "mypy", "--strict", "app.py", "conventions.py"], { cwd })).stdout,
    output: async () => JSON.parse(await succeed(interpreter, ["-W", "error", "app.py"], { cwd })),
  };
}

const CHAT = `
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
import conventions as c

attributes: c.GenAiClientInferenceSpanAttributes = {
    c.ATTR_GEN_AI_OPERATION_NAME: c.GenAiOperationNameValue.CHAT,
    c.ATTR_GEN_AI_SYSTEM: "in-house",
    c.ATTR_GEN_AI_USAGE_INPUT_TOKENS: 120,
}
span = TracerProvider().get_tracer("app").start_span(f"{c.GenAiOperationNameValue.CHAT}", attributes=c.stamped(attributes))
assert isinstance(span, ReadableSpan)
print(span.to_json())
`;

test("a chosen version's names type-check and go through the real SDK", async () => {
  const { check, output } = await project(await loadRegistry("ag2"), CHAT, "1.36");
  expect(await check()).toContain("Success");
  expect(await output()).toMatchObject({
    name: "chat",
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.system": "in-house",
      "spanwright.conventions": "gen-ai@1.36",
    },
  });
});

test("a missing key, a wrong type and an unknown key are type errors", async () => {
  const program = `import conventions as c
missing: c.GenAiExecuteToolSpanAttributes = {"gen_ai.operation.name": "execute_tool"}
wrong: c.GenAiPlanInternalSpanAttributes = {"gen_ai.operation.name": 1}
unknown: c.GenAiPlanInternalSpanAttributes = {"gen_ai.operation.name": "plan", "gen_ai.agent.nmae": "bob"}
`;
  const report = await (await project(await loadRegistry("ag2"), program, "0.1.0")).check();
  expect(report.match(/^\S+(?= error)/gm)).toEqual(["app.py:2:", "app.py:3:", "app.py:4:"]);
});

test("awkward text and names give a module that type-checks, and holds them unchanged", async () => {
  const program = `import json
import conventions as c
keys = [value for name, value in vars(c).items() if name.startswith("ATTR_")]
print(json.dumps({"keys": keys, "states": [state.value for state in c.AcmeStateValue]}))
`;
  const conventions = await loadAwkwardRegistry();
  const { check, output } = await project(conventions, program, "0.1.0");
  expect(await check()).toContain("Success");
  const { keys, states } = await output();
  expect(keys).toEqual(conventions.model.attributes.map(({ id }) => id));
  expect(keys).toContain(AWKWARD_KEY);
  expect(states).toEqual(["None", "a-b", "a_b", "1st", "_x_", "mro", "no", "1.10", AWKWARD]);
});

test.skipIf(!hasShared)("all of upstream's core registry type-checks and imports", async () => {
  const conventions = await loadRegistry(shared("upstream/semconv/v1.41.1/model"));
  const program = "import json\nimport conventions\nprint(json.dumps(conventions.HttpRequestMethodValue.GET))\n";
  const { check, output } = await project(conventions, program);
  expect(await check()).toContain("Success");
  expect(await output()).toBe("GET");
});

test.skipIf(!hasShared)(
  "a registry on gen-ai and core type-checks, and writes only core's newest version",
  async () => {
    const dependencies = [
      { name: "gen-ai" },
      { name: "otel", registry_path: shared("upstream/semconv/v1.44.0/model") },
    ];
    const conventions = await loadRegistry(writeFiles({ "manifest.yaml": manifest("acme", dependencies) }));
    const { check } = await project(conventions, "from builders import chat, http_client\n");

    expect(await check()).toContain("Success");
    expect(Object.keys(registryVersions(conventions).otel)).toEqual(["otel@1.44.0"]);
  },
);
