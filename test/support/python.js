import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const cache = join(homedir(), ".cache/spanwright/python");
const run = (command, args) => promisify(execFile)(command, args, { maxBuffer: 2 ** 26 });

/** AG2 with the stock OTLP exporter and pytest. The suites that need AG2 share this environment. */
export const AG2_PACKAGES = [
  "ag2[openai,tracing]==1.2.1",
  "opentelemetry-sdk==1.46.2",
  "opentelemetry-exporter-otlp-proto-http==1.46.2",
  "pytest~=9.0",
  "watchdog~=6.0",
];

/** The interpreter of a virtual environment with these packages. The first call on a machine installs them. */
export async function python(name, packages) {
  const link = join(cache, `${name}-${createHash("sha256").update(packages.join()).digest("hex").slice(0, 12)}`);
  if (!existsSync(link)) await install(link, packages);
  return join(link, "bin/python");
}

/** An environment cannot be moved, so a link marks it as finished. Of two suites that race, one's link wins. */
async function install(link, packages) {
  await mkdir(cache, { recursive: true });
  const folder = await mkdtemp(`${link}.`);
  try {
    await run("python3", ["-m", "venv", folder]);
    await run(join(folder, "bin/python"), ["-m", "pip", "install", "--quiet", "--no-compile", ...packages]);
    await symlink(folder, link);
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
}
