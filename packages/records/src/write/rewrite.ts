import { realpathSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { memoize, UserError } from "#common";
import { identityOf, withSnapshot } from "../input/snapshot.js";
import type { InputSource, Inputs } from "../input/source.js";
import { parseRotatedName } from "../rotation/names.js";
import type { InputFile, SkippedFile } from "../scan/pass.js";
import { DraftFile, followLinks } from "./draft.js";
import { type Replacement, replaceInPlace } from "./in-place.js";

/**
 * Lets `fill` scan the inputs and write their spans anew. The output appears whole or not at all. If it is one of the
 * inputs, each of its rotated files is rewritten too, and nothing is replaced while another program writes to them.
 */
export function rewriteFiles<Value>(
  inputs: Inputs,
  path: string,
  fill: (rewrite: Rewrite) => Promise<Value>,
): Promise<Value> {
  return withSnapshot(inputs, async ({ sources }) => {
    const rewrite = new Rewrite(sources, path);
    try {
      const value = await fill(rewrite);
      await rewrite.publish();
      return value;
    } finally {
      rewrite.discard();
    }
  });
}

/** Sends each input's spans to the output or, if it is a rotated file of the output, back to itself. */
export class Rewrite {
  readonly inputs: { sources: readonly InputSource[] };
  readonly #path: string;
  /** The input that is the output. */
  readonly #same: InputSource | undefined;
  readonly #rotatedByPath: ReadonlyMap<string, InputSource>;
  readonly #rotatedDrafts = new Map<InputSource, DraftFile>();
  readonly #draft: DraftFile;
  #openRotated: DraftFile | undefined;
  #hasOwnSpans = false;

  constructor(sources: readonly InputSource[], path: string) {
    const stats = path === "-" ? undefined : statSync(path, { bigint: true, throwIfNoEntry: false });
    const same = stats?.isFile() ? sources.find(({ identity }) => identity === identityOf(stats, path)) : undefined;
    // A mirror has no current file for a while after each rotation.
    const mayBeMirror = !stats && path !== "-" && sources.some(({ origin }) => origin !== "named");
    const rotated = same || mayBeMirror ? rotatedFilesOf(path, sources) : [];
    if (same) same.isOutput = true;
    // None of them may be passed over on the strength of its first megabyte.
    for (const source of rotated) Object.assign(source, { origin: "rotated", isRotatedOutput: true });
    this.inputs = { sources };
    this.#path = path;
    this.#same = same;
    this.#rotatedByPath = new Map(rotated.map((source) => [source.path, source]));
    const own = sources.filter((source) => !this.#rotatedByPath.has(source.path));
    const access = (own.length > 0 ? own : sources).map((source) => source.access);
    this.#draft = new DraftFile(path, { access, inPlace: same !== undefined });
  }

  /** The rotated files that are rewritten beside the output. */
  get rotatedPaths(): string[] {
    return [...this.#rotatedByPath.keys()];
  }

  /** A pipe that is the only input is not saved. */
  get canReadAgain(): boolean {
    return this.inputs.sources.every(({ size }) => size !== undefined);
  }

  /** Whether the file will be gone afterwards, and with it what is not written anew. */
  replaces({ path }: InputFile): boolean {
    return path === this.#same?.path || this.#rotatedByPath.has(path);
  }

  /** Writes the next of the spans of `file`. Files come one after another. */
  async write(bytes: Uint8Array, file: InputFile): Promise<void> {
    const rotated = this.#rotatedByPath.get(file.path);
    this.#hasOwnSpans ||= !rotated;
    await (rotated ? this.#draftOf(rotated) : this.#draft).write(bytes);
  }

  /** Discards what was written so far. */
  async restart(): Promise<void> {
    this.#discardRotated();
    await this.#draft.restart();
  }

  /** A mirror is rewritten whole or not at all. */
  refuseUnread(skipped: readonly SkippedFile[]): void {
    const unread = skipped.find(({ path }) => this.#rotatedByPath.has(path));
    if (unread) throw new UserError(`Nothing was written, because ${unread.path} ${unread.reason}.`);
  }

  async publish(): Promise<void> {
    if (!this.#same && this.#rotatedByPath.size === 0) return this.#draft.publish();
    const replacements: Replacement[] = [...this.#rotatedDrafts].map(([source, draft]) => ({ source, draft }));
    if (this.#same || this.#hasOwnSpans) replacements.push({ source: this.#same, draft: this.#draft });
    await replaceInPlace(replacements, this.#path);
  }

  discard(): void {
    this.#discardRotated();
    this.#draft.discard();
  }

  #draftOf(rotated: InputSource): DraftFile {
    let draft = this.#rotatedDrafts.get(rotated);
    if (!draft) {
      // There may be more of them than files can be open.
      this.#openRotated?.close();
      draft = new DraftFile(rotated.path, { access: [rotated.access], inPlace: true });
      this.#rotatedDrafts.set(rotated, draft);
      this.#openRotated = draft;
    }
    return draft;
  }

  #discardRotated(): void {
    for (const draft of this.#rotatedDrafts.values()) draft.discard();
    this.#rotatedDrafts.clear();
    this.#openRotated = undefined;
  }
}

function rotatedFilesOf(output: string, sources: readonly InputSource[]): InputSource[] {
  const current = followLinks(output);
  const realFolder = memoize((folder: string) => realpathSync(folder));
  const hasName = ({ path }: InputSource) => parseRotatedName(basename(path))?.current === basename(current);
  const folder = statSync(dirname(current), { throwIfNoEntry: false }) && realFolder(dirname(current));
  return sources.filter((source) => hasName(source) && realFolder(dirname(source.path)) === folder);
}
