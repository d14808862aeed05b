import { UserError } from "#common";
import { newestVersion, type Registry } from "#model";
import { type LoadOptions, loadRegistryState, type RegistryState } from "#registry";
import { type Comparison, compareModels, withInherited } from "../compare/compare.js";
import { findUp, readJson, shown } from "../files.js";
import { type Bump, largestBump } from "./bump.js";

interface NpmPackage {
  path: string;
  name: string;
  version: string;
}

/** What `changeset` and `release` did, or why they would not. */
export interface ReleaseStep {
  passed: boolean;
  message: string;
  /** With the last release, if there is one. */
  comparison?: Comparison;
}

/** A registry on its way to a release. */
export interface Pending {
  state: RegistryState;
  registry: Registry;
  /** The version that its manifest or versions.yaml ends at. */
  version: string;
  npmPackage: NpmPackage;
  comparison?: Comparison;
  /** Dependencies of the last release that it no longer has. Their builders are gone with them. */
  dropped: string[];
  /** What all that has changed since the last release needs. */
  bump: Bump;
}

export async function loadPending(path: string, options: LoadOptions): Promise<Pending> {
  const state = await loadRegistryState(path, options);
  const { conventions, released, declared, folder } = state;
  const registry = conventions.registries.at(-1) as Registry;
  const own =
    released && compareModels({ before: released.model, after: conventions.model, registry: registry.name }, declared);
  const comparison = own && withInherited(own, released.inherited(), registry.name);
  const dropped =
    released?.dependencies.filter((name) => !conventions.registries.some((other) => other.name === name)) ?? [];
  return {
    state,
    registry,
    version: newestVersion({ ...registry, versions: registry.versions.filter(({ unreleased }) => !unreleased) })
      .version,
    npmPackage: readPackage(folder),
    comparison,
    dropped,
    bump:
      dropped.length > 0
        ? "major"
        : largestBump([comparison?.bump ?? "none", state.ahead.length > 0 ? "patch" : "none"]),
  };
}

/** Whether it is as it was at its last release. */
export function isUnchanged({ comparison, bump }: Pending): boolean {
  return comparison !== undefined && bump === "none";
}

function readPackage(folder: string): NpmPackage {
  const path = findUp(folder, "package.json");
  if (!path)
    throw new UserError(
      `A registry is released as an npm package, and there is no package.json in or above ${shown(folder)}.`,
    );
  const { name, version } = readJson(path);
  if (typeof name !== "string")
    throw new UserError(`${shown(path)} has no "name". Add one, for changesets to refer to.`);
  if (typeof version !== "string" || !/^\d+\.\d+\.\d+/.test(version)) {
    throw new UserError(`${shown(path)} has no version for changesets to raise. Add "version": "0.0.0".`);
  }
  return { path, name, version };
}
