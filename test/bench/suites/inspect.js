import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { spanFile } from "../inputs.js";
import { alternate, bin, describeRun, quick, timeNode, timesAsLong, workFolder } from "../measure.js";

const EXPECT = `expect:
  - { span: chat, per: turn, at_most: 50 }
  - { span: execute_tool, attributes: { gen_ai.tool.name: delete_account }, at_most: 0 }
  - { budget: { input_tokens: 1000000, duration: 1h }, per: turn }
`;

export default async function* rows() {
  const file = spanFile({ format: "otlp", spans: quick ? 2000 : 400_000 });
  const cwd = join(workFolder, "with-expect");
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, "spanwright.config.yaml"), EXPECT);
  const { validate, ...ours } = await alternate({
    validate: () => timeNode([bin, "validate", file]),
    "`stats` with cost": () => timeNode([bin, "stats", file]),
    "`compare`, for each input": () => {
      const { ms, mib } = timeNode([bin, "compare", file, file]);
      return { ms: ms / 2, mib };
    },
    "`validate` with `expect`": () => timeNode([bin, "validate", file], { cwd, statuses: [0, 1] }),
  });
  for (const [work, run] of Object.entries(ours)) {
    yield {
      work: `${work}, 400,000 spans of OTLP lines`,
      beside: "`validate`",
      ours: describeRun(run),
      peer: describeRun(validate),
      ...timesAsLong(run.ms, validate.ms, 1.2),
    };
  }
}
