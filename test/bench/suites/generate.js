import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { alternate, bin, describeRun, timeNode, timesAsLong, workFolder } from "../measure.js";

const peer = fileURLToPath(new URL("../peers/tsc5", import.meta.url));
const tsc = join(peer, "node_modules/typescript/lib/tsc.js");
const compilerOptions = {
  module: "nodenext",
  target: "es2023",
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  types: [],
};

export default async function* () {
  if (!existsSync(tsc)) execFileSync("npm", ["ci", "--ignore-scripts"], { cwd: peer, stdio: "ignore" });
  const cwd = join(workFolder, "generate");
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd);
  symlinkSync(fileURLToPath(new URL("../../../node_modules", import.meta.url)), join(cwd, "node_modules"));
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ type: "module" }));
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["generated"] }));

  for (const [work, flags] of [
    ["`generate`, built-in registry", []],
    ["`generate --target typescript`, built-in registry", ["--target", "typescript"]],
  ]) {
    const { ours, theirs } = await alternate({
      ours() {
        rmSync(join(cwd, "generated"), { recursive: true, force: true });
        return timeNode([bin, "generate", ...flags], { cwd });
      },
      theirs: () => timeNode([tsc], { cwd }),
    });
    const beside = "`tsc` 5 checking the generated code";
    yield { work, beside, ours: describeRun(ours), peer: describeRun(theirs), ...timesAsLong(ours.ms, theirs.ms, 1) };
  }
}
