import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "#common";
import { type Address, parseAddress } from "./address.js";

/** Finds dependencies by their `registry_path`, and keeps track of the exact content that each fetched one had. */
export class Pins {
  /** By `registry_path`, for those that were asked for. */
  readonly used: Record<string, string> = {};
  readonly #known = new Map<string, string>();

  /** Takes in a lock's pins. Those of a registry that is nearer the one being loaded come first, and win. */
  adopt(pins: Record<string, string> = {}): void {
    for (const [source, pin] of Object.entries(pins)) if (!this.#known.has(source)) this.#known.set(source, pin);
  }

  /** Keeps the pin of a dependency that is taken from elsewhere for now. */
  keep(registryPath = ""): void {
    const pin = this.#known.get(registryPath);
    if (pin !== undefined) this.used[registryPath] = pin;
  }

  /** `from` is the folder of the manifest. `elsewhere` gives a second place to look for a path that does not exist. */
  async locate(registryPath: string, from: string, elsewhere = (path: string) => path): Promise<string> {
    const existing = (path: string) => (existsSync(path) ? path : elsewhere(path));
    const address = parseAddress(registryPath, from);
    if (address.sort === "folder") return existing(address.source);
    if (address.sort === "npm") return findPackage(address, [from, elsewhere(from)]);
    const source = address.source.includes(":") ? address.source : existing(address.source);
    const pinned = this.#known.get(registryPath);
    try {
      const { fetchPinned } = await import("./cache.js");
      const { path, pin } = await fetchPinned({ ...address, source }, pinned);
      this.#known.set(registryPath, pin);
      this.used[registryPath] = pin;
      return path;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const advice = pinned ? ' To take what is there now, delete its line under "pins" in the lock.' : "";
      throw new UserError(`Cannot fetch this dependency. ${error.message}${advice}`);
    }
  }
}

/** Looks where Node would, but a package of YAML need not export anything for Node to resolve. */
function findPackage({ source: name, folder }: Address, starts: string[]): string {
  const above = (path: string): string[] => (dirname(path) === path ? [path] : [path, ...above(dirname(path))]);
  const installed = starts
    .flatMap(above)
    .map((path) => join(path, "node_modules", name))
    .find(existsSync);
  if (installed === undefined) throw new UserError(`The package ${name} is not installed.`);
  return join(installed, folder);
}
