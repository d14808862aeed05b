import { join } from "node:path";
import { type Document, isMap, isSeq, parseDocument, visit } from "yaml";
import { UserError } from "#common";
import { newestVersion, type Version } from "#model";
import { LOCK_FILE, type LoadOptions, loadRegistryState, schemaUrlFor } from "#registry";
import { readText, replaceFile } from "../files.js";
import { toAuthored } from "./authored.js";
import { bumpBetween, covers, releaseSize } from "./bump.js";
import { isUnchanged, loadPending, type Pending, type ReleaseStep } from "./pending.js";

/** Records the package's present version as a version of the conventions. It runs after `changeset version`. */
export async function release(registry: string, options: LoadOptions = {}): Promise<ReleaseStep> {
  const pending = await loadPending(registry, options);
  const { state, comparison, npmPackage } = pending;
  const { name } = pending.registry;
  if (isUnchanged(pending) && state.released?.packageVersion === npmPackage.version) {
    return { passed: true, message: `${name}@${pending.version} is released already.`, comparison };
  }
  const refusal = refuse(pending);
  if (refusal) return { passed: false, message: `Nothing was released. ${refusal}`, comparison };

  const version = state.manual ? pending.version : npmPackage.version;
  if (!state.manual) await recordVersion(pending);
  // The lock comes last and from the files as they now are, so a release that is cut short can be run again.
  const recorded = await loadRegistryState(state.folder, options);
  await replaceFile(join(state.folder, LOCK_FILE), recorded.lock(npmPackage.version));
  return { passed: true, message: `Released ${name}@${version}.`, comparison };
}

function refuse({ state, comparison, bump, npmPackage, registry }: Pending): string | undefined {
  const { name, version } = npmPackage;
  const previous = state.released?.packageVersion ?? "0.0.0";
  if (comparison?.violations.length) return "Resolve what is not allowed first.";
  if (version === previous)
    return `${name} is still at ${version}. Run \`spanwright changeset\` and \`changeset version\` first.`;
  if (bumpBetween(version, previous) !== "none")
    return `${name} is at ${version}, which is before the released ${previous}.`;
  if (!covers(releaseSize(previous, version), bump)) {
    return `The changes need a ${bump} version, but ${name} went from ${previous} to ${version}. Raise it further.`;
  }
  const undeclared = newestVersion(registry).unreleased;
  if (state.manual && undeclared)
    return 'Versions are kept by hand here: move the changes under "unreleased" to a new one.';
  if (state.manual) return undefined;
  const stray = state.ahead.find((other) => other !== version);
  if (stray)
    return `versions.yaml lists ${stray}, but ${name} is at ${version}. Remove it, and put its changes under "unreleased".`;
  if (!state.listed.includes(version)) return undefined;
  if (state.listed.at(-1) !== version || undeclared)
    return `versions.yaml has a version ${version} already. Raise the package's version.`;
  return undefined;
}

async function recordVersion({ state, registry, npmPackage: { version } }: Pending): Promise<void> {
  const { manifestFile, versionsFile = join(state.folder, "versions.yaml") } = state;
  if (!manifestFile) throw new UserError("A release needs a manifest.yaml, with a name and a schema_url.");
  const newest = newestVersion(registry);
  const isListed = state.listed.at(-1) === version;
  const schemaUrl = isListed ? newest.schemaUrl : schemaUrlFor(state.schemaUrl, version);
  // The first version has none before it to differ from.
  const changes = isListed || (newest.unreleased && state.listed.length > 0) ? newest.changes : [];
  if (!isListed || state.ahead.includes(version)) {
    const history = parseDocument(state.versionsFile ? readText(versionsFile) : "");
    if (isListed) history.deleteIn(["versions", state.listed.length - 1]);
    const writable = isListed ? newest.writable : undefined;
    appendVersion(history, { version, schemaUrl, writable, changes });
    await replaceFile(versionsFile, history.toString({ lineWidth: 120 }));
  }
  const manifest = parseDocument(readText(manifestFile));
  manifest.set("schema_url", schemaUrl);
  await replaceFile(manifestFile, manifest.toString({ lineWidth: 0, flowCollectionPadding: false }));
}

function appendVersion(history: Document, { version, schemaUrl, writable, changes }: Version): void {
  if (!isMap(history.contents)) history.contents = history.createNode({});
  const entry = history.createNode(
    { version, schema_url: schemaUrl, writable, changes: changes.length > 0 ? changes.map(toAuthored) : undefined },
    { aliasDuplicateObjects: false },
  );
  visit(entry, {
    Collection(_, node, path) {
      // Below the entry, its "changes" pair, their list and one change.
      if (path.length > 3) node.flow = JSON.stringify(node).length < 80;
    },
  });
  const versions = history.get("versions");
  if (isSeq(versions)) {
    versions.flow = false;
    versions.add(entry);
  } else {
    history.set("versions", history.createNode([entry]));
  }
  // Left out, not emptied, so that a new `unreleased:` can be appended to the file.
  history.delete("unreleased");
}
