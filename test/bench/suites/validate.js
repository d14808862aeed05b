import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ATTR_GEN_AI_OPERATION_NAME } from "#conventions/constants";
import { conventions } from "#conventions/data";
import { modelAt, parseSelection } from "#model";
import { spanFile } from "../inputs.js";
import { alternate, bin, describeRun, quick, timeNode, timesAsLong, timesFaster, workFolder } from "../measure.js";

const peer = (path) => fileURLToPath(new URL(`../peers/${path}`, import.meta.url));
const scaled = (spans) => (quick ? spans / 100 : spans);
const validate = (file, statuses) => () => timeNode([bin, "validate", file], { statuses });

const MIRRORS = {
  "a hub's": {},
  "a hub's, full of faults": { faults: true },
  "agents'": { shape: "agents" },
};
const OTLP_LINES = {
  "one version": {},
  "full of faults": { faults: true },
  "mixed versions": { mixed: true },
  "with content, which the peer does not parse": { content: true },
};

/** Our 1.41 span types as an autotel-schema contract. It allows other keys, which is its quickest setting. */
function writeContract() {
  const { attributes, spans } = modelAt(conventions, parseSelection(conventions, "1.41"));
  const specOf = ({ key, level }) => {
    const { type } = attributes.find(({ id }) => id === key);
    return [
      key,
      { type: type.replace(/int|double/, "number").replace("any", "string"), required: level === "required" },
    ];
  };
  const byOperation = spans
    .filter(({ refines }) => !refines)
    .flatMap(({ match, attributes: uses }) =>
      (match?.attributes?.[ATTR_GEN_AI_OPERATION_NAME] ?? []).map((name) => [
        name,
        { attributes: Object.fromEntries(uses.map(specOf)) },
      ]),
    );
  const path = join(workFolder, "autotel-contract.json");
  const contract = {
    service: "bench",
    version: "1.0.0",
    additionalAttributes: true,
    spans: Object.fromEntries(byOperation),
  };
  writeFileSync(path, JSON.stringify(contract));
  return path;
}

async function race(work, beside, traits, peerArguments, goal) {
  const file = spanFile(traits);
  const { ours, theirs } = await alternate({
    ours: validate(file, [traits.faults ? 1 : 0]),
    theirs: () => timeNode([...peerArguments, file], { statuses: [0, 1] }),
  });
  return { work, beside, ours: describeRun(ours), peer: describeRun(theirs), ...timesFaster(ours.ms, theirs.ms, goal) };
}

async function tenSpans(traits, name) {
  const contenders = { ours: validate(spanFile({ ...traits, spans: 10 }), [0]), node: () => timeNode(["-e", "0"]) };
  const { ours, node } = await alternate(contenders, quick ? 1 : 21);
  const row = { work: `\`validate\`, ten spans, ${name}`, beside: "`node -e 0`" };
  return { ...row, ours: describeRun(ours), peer: describeRun(node), ...timesAsLong(ours.ms, node.ms, 4) };
}

export default async function* rows() {
  for (const [name, traits] of Object.entries(MIRRORS)) {
    const script = [peer("usual-script/validate.js")];
    yield race(
      `\`validate\`, 1M-record mirror, ${name}`,
      "readline, JSON.parse, Ajv",
      { ...traits, spans: scaled(1e6) },
      script,
      3.5,
    );
  }
  if (!existsSync(peer("autotel-schema/node_modules"))) {
    execFileSync("npm", ["ci", "--ignore-scripts"], { cwd: peer("autotel-schema"), stdio: "ignore" });
  }
  const autotel = [peer("autotel-schema/validate.js"), writeContract()];
  for (const [name, traits] of Object.entries(OTLP_LINES)) {
    const input = { ...traits, format: "otlp", spans: scaled(400_000) };
    yield race(`\`validate\`, 400,000 spans of OTLP lines, ${name}`, "autotel-schema", input, autotel, 2);
  }
  yield tenSpans({}, "a hub's mirror");
  yield tenSpans({ format: "otlp", content: true }, "OTLP with content");
}
