import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import { alternate, describeRun, quick, timeNode, timesAsLong, workFolder } from "../measure.js";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const upstream = join(root, "../shared/upstream/semconv/v1.41.1/model");

const PARSE = `
  import { readdirSync, readFileSync } from "node:fs";
  import { parse } from "yaml";
  const folder = process.argv[1];
  for (const file of readdirSync(folder, { recursive: true })) {
    if (/\\.ya?ml$/.test(file)) parse(readFileSync(folder + "/" + file, "utf8"));
  }`;
const LOAD = `import { loadRegistry } from "spanwright/registry"; await loadRegistry(process.argv[1]);`;

/** A registry in definition/2 with ten attributes and a refinement for each span type. */
function writeRegistry(types) {
  const folder = join(workFolder, `registry-${types}`);
  mkdirSync(folder, { recursive: true });
  const documented = (name) => ({
    stability: "stable",
    brief: `What ${name} says about the order that it belongs to.`,
  });
  for (let index = 0; index < types; index++) {
    const type = `shop.step${index}`;
    const keys = Array.from({ length: 10 }, (_, key) => `${type}.key${key}`);
    const span = {
      type,
      kind: "internal",
      ...documented(type),
      name: `step${index} {${keys[0]}}`,
      attributes: keys.map((ref) => ({ ref })),
    };
    const definitions = {
      attributes: keys.map((key) => ({ key, type: "string", ...documented(key) })),
      spans: [{ ...span, match: { present: keys[0] } }],
      span_refinements: [{ id: `${type}.rush`, ref: type, match: { attributes: { [keys[1]]: "rush" } } }],
    };
    writeFileSync(join(folder, `${index}.yaml`), stringify(definitions));
  }
  return folder;
}

async function row(work, folder) {
  const time = (script) => () => timeNode(["--input-type=module", "--eval", script, folder], { cwd: root });
  const { ours, peer } = await alternate({ ours: time(LOAD), peer: time(PARSE) });
  return {
    work,
    beside: "parsing its YAML alone",
    ours: describeRun(ours),
    peer: describeRun(peer),
    ...timesAsLong(ours.ms, peer.ms, 1.3),
  };
}

export default async function* () {
  if (existsSync(upstream)) yield await row("Loading upstream's whole 1.41.1 model", upstream);
  const attributes = quick ? 200 : 10_000;
  yield await row(`Loading a registry of ${attributes} attributes`, writeRegistry(attributes / 10));
}
