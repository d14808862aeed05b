import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { UserError } from "#common";
import { type Address, isUrl } from "./address.js";
import { download, unpack } from "./archive.js";
import { checkOut } from "./git.js";

const FILE = "registry.yaml";
const PIN = /^([0-9a-f]{40}|(sha256-)?[0-9a-f]{64})$/;

/** The cache is by content, so all registries share it, and what is in it never changes. */
function cacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "spanwright", "dependencies");
}

/**
 * Gives the path of a git repository's, an archive's or a remote file's content, and its pin: a commit or a checksum.
 * With a pin it gives exactly that content, and needs no network once it has.
 */
export async function fetchPinned(address: Address, pinned?: string): Promise<{ path: string; pin: string }> {
  if (pinned !== undefined && !PIN.test(pinned)) throw new UserError("Its pin is neither a commit nor a checksum.");
  const { sort, source } = address;
  // An archive on this machine is read each time, so that a new one in its place is noticed.
  const isAtHand = sort === "archive" && !isUrl(source) && existsSync(source);
  const pin = pinned && !isAtHand && existsSync(join(cacheFolder(), pinned)) ? pinned : await store(address, pinned);
  return { path: pathIn(join(cacheFolder(), pin), address), pin };
}

async function store({ sort, source, ref = "HEAD" }: Address, pinned?: string): Promise<string> {
  mkdirSync(cacheFolder(), { recursive: true });
  const scratch = mkdtempSync(join(cacheFolder(), ".fetching-"));
  const content = join(scratch, "content");
  try {
    const bytes = sort === "git" ? undefined : await download(source);
    const pin = bytes
      ? `sha256-${createHash("sha256").update(bytes).digest("hex")}`
      : await checkOut(source, pinned ?? ref, scratch, content);
    if (pinned && pin !== pinned) throw new UserError("It has changed since it was pinned.");
    const destination = join(cacheFolder(), pin);
    if (existsSync(destination)) return pin;
    mkdirSync(content, { recursive: true });
    if (bytes && sort === "archive") unpack(bytes, content);
    else if (bytes) writeFileSync(join(content, FILE), bytes);
    try {
      renameSync(content, destination);
    } catch (error) {
      // Another process may have fetched the same meanwhile.
      if (!existsSync(destination)) throw error;
    }
    return pin;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function pathIn(content: string, { sort, folder }: Address): string {
  if (folder.split(/[\\/]/).includes("..")) throw new UserError(`The folder "${folder}" lies outside it.`);
  const [only, another] = readdirSync(content, { withFileTypes: true });
  if (sort === "file") return join(content, FILE);
  // An archive of a repository wraps it in one folder, which a `registry_path` leaves out.
  const tops = sort === "archive" && only?.isDirectory() && !another ? [join(content, only.name), content] : [content];
  const path = tops.map((top) => join(top, folder)).find(existsSync);
  if (path === undefined) throw new UserError(`It has no folder "${folder}".`);
  return path;
}
