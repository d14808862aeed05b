import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { promisify } from "node:util";
import { UserError } from "#common";

const TIMEOUT_MS = 300_000;
/** Git sets these for its hooks, and they would point it at the user's own repository. */
const OWN_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR)$/;

/** Puts the files of a branch, tag or commit into `destination`, working in `scratch`. Gives the commit. */
export async function checkOut(url: string, ref: string, scratch: string, destination: string): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !OWN_REPOSITORY.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0" };
  const git = async (...args: string[]) => {
    try {
      return (await promisify(execFile)("git", args, { cwd: scratch, env, timeout: TIMEOUT_MS })).stdout.trim();
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: string };
      throw new UserError(`git failed: ${(stderr || message).trim().split("\n")[0]}`);
    }
  };
  await git("init", "--quiet", "--bare");
  const fetched = await git("fetch", "--quiet", "--depth=1", "--", url, ref).then(
    () => "FETCH_HEAD",
    // Only the whole history has a commit by its short name, and some servers offer nothing less.
    () => git("fetch", "--quiet", "--tags", "--", url, "+refs/heads/*:refs/heads/*").then(() => ref),
  );
  const commit = await git("rev-parse", "--verify", "--end-of-options", `${fetched}^{commit}`).catch(() => {
    throw new UserError(`It has no branch, tag or commit "${ref}".`);
  });
  mkdirSync(destination);
  // A link could lead out of the cache, so it becomes a plain file.
  await git("-c", "core.symlinks=false", `--work-tree=${destination}`, "checkout", "--quiet", commit, "--", ".");
  return commit;
}
