import { spawnSync } from "node:child_process";

/** What the command prints, or `undefined` if it fails. */
export function git(
  args: string[],
  options: { cwd: string; env?: NodeJS.ProcessEnv; input?: string },
): string | undefined {
  const { status, stdout } = spawnSync("git", args, { ...options, encoding: "utf8", maxBuffer: Infinity });
  return status === 0 ? stdout : undefined;
}
