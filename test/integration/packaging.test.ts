import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { run, succeed } from "../support/cli.js";
import { installInto, pack } from "../support/installed.js";
import { root, scratch } from "../support/paths.js";

const { devDependencies, exports: entryPoints } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const SDK = ["@opentelemetry/api", "@opentelemetry/sdk-trace-node", "@types/node"].map(
  (name) => `${name}@${devDependencies[name]}`,
);

const PROGRAM = `
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { chat, invokeAgent } from "spanwright/conventions";
import { FileStore, MirrorProcessor } from "spanwright/mirror";
import { createTelemetry } from "spanwright/runtime";

new NodeTracerProvider({ spanProcessors: [new MirrorProcessor(new FileStore("store"))] }).register();
const t = createTelemetry();
export const span = invokeAgent.run(t, { agentName: "triage" }, () => chat.start(t, { providerName: "openai" }));
span.end();
`;

/** A new repository with the checkout's files as they are now, and nothing built. */
async function freshRepository() {
  const folder = scratch();
  const files = await succeed("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0").filter((file) => file && existsSync(join(root, file)))) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    copyFileSync(join(root, file), join(folder, file));
  }
  const git = (...args) =>
    succeed("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: folder });
  await git("init");
  await git("add", ".");
  await git("commit", "-m", "Copy");
  return folder;
}

test.each([
  ["a tarball", () => pack(scratch())],
  ["a git URL", async () => `git+${pathToFileURL(await freshRepository())}`],
])("installed from %s, the command and the libraries work", async (_, source) => {
  const cwd = scratch();
  await installInto(cwd, [await source(), ...SDK]);
  const command = (...args) => run(join(cwd, "node_modules/.bin/spanwright"), args, { cwd });
  const node = (...args) => succeed(process.execPath, args, { cwd });

  expect(await command("generate", "--out", "generated")).toMatchObject({ status: 0 });
  writeFileSync(join(cwd, "app.ts"), PROGRAM);
  const compilerOptions = { module: "nodenext", target: "es2022", strict: true, declaration: true, types: ["node"] };
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  await succeed(join(root, "node_modules/.bin/tsc"), [], { cwd });

  await build({ entryPoints: [join(cwd, "app.ts")], format: "cjs", outfile: join(cwd, "required.cjs") });
  await build({
    entryPoints: [join(cwd, "app.ts")],
    bundle: true,
    platform: "node",
    outfile: join(cwd, "bundled.cjs"),
  });
  for (const program of ["app.js", "required.cjs", "bundled.cjs"]) await node(program);
  const clean = await command("validate", "store", "--complete", "--format", "json");
  expect(JSON.parse(clean.stdout)).toMatchObject({ spans: 6, traces: 3, errors: 0, warnings: 0 });
  expect(clean.status).toBe(0);
  expect(await command("view", "store", "-o", "run.html")).toMatchObject({ status: 0 });

  const mirror = readFileSync(join(cwd, "store/telemetry/spans.jsonl"), "utf8");
  writeFileSync(join(cwd, "faulty.jsonl"), mirror.replace('"openai"', "7"));
  expect(await command("validate", "faulty.jsonl")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("faulty.jsonl:2"),
  });
  expect(await command("validate", "absent.jsonl")).toMatchObject({ status: 2 });

  // The matcher needs vitest, and the adapters have their own suites.
  const libraries = Object.keys(entryPoints).filter((path) => !/\*|\.json$|vitest/.test(path));
  await node("--input-type=module", "-e", libraries.map((path) => `import "spanwright${path.slice(1)}";`).join(""));
});

test("the workspaces also work as packages of their own", async () => {
  const cwd = scratch();
  const output = await succeed("npm", [
    "pack",
    "--workspaces",
    "--ignore-scripts",
    "--json",
    "--pack-destination",
    cwd,
  ]);
  const packed = JSON.parse(output.slice(output.indexOf("["))).filter(({ name }) => name !== "spanwright");
  // Without the overrides, npm would ask the registry for each sibling.
  const dependencies = Object.fromEntries(packed.map(({ name, filename }) => [name, `file:${filename}`]));
  const overrides = Object.fromEntries(packed.map(({ name }) => [name, `$${name}`]));
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ type: "module", dependencies, overrides }));
  await succeed("npm", ["install", "--prefer-offline"], { cwd });

  const command = (...args) => succeed(join(cwd, "node_modules/.bin/spanwright"), args, { cwd });
  await command("init", "acme");
  await command("generate", "--registry", "acme", "--out", "generated");
  writeFileSync(join(cwd, "app.js"), PROGRAM.replaceAll('"spanwright/', '"@spanwright/'));
  await succeed("npm", ["install", "--prefer-offline", ...SDK], { cwd });
  await succeed(process.execPath, ["app.js"], { cwd });
  expect(await command("validate", "store", "--registry", "acme")).toContain("Checked 2 spans");
});

test("on a fresh clone, npm start alone runs the example and leaves the tree clean", async () => {
  const cwd = await freshRepository();
  expect(await succeed("npm", ["start"], { cwd })).toMatch(/invoke_agent bob/);
  expect(await succeed("git", ["status", "--porcelain"], { cwd })).toBe("");
});
