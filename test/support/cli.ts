import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { root } from "./paths.js";

export const bin = join(root, "packages/cli/bin/spanwright.js");

/** Runs a program to its end without blocking servers in the test's own process. */
export async function run(command, args, { input = "", env = {}, cwd = root } = {}) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env } });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

/** Like `run`, but a failure throws with the program's output. */
export async function succeed(command, args, options = {}) {
  const { status, stdout, stderr } = await run(command, args, options);
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} exited with ${status}\n${stdout}${stderr}`);
  return stdout;
}

export const spanwright = (args, options = {}) => run(process.execPath, [bin, ...args], options);
