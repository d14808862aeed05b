import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { Parser } from "tar";
import { UserError } from "#common";

const MAX_MIB = 256;
const MAX_BYTES = MAX_MIB * 2 ** 20;
const TIMEOUT_MS = 300_000;

const tooLarge = () => new UserError(`It is over ${MAX_MIB} MiB.`);

/** The bytes at a URL or a path. */
export async function download(source: string): Promise<Buffer> {
  if (!/^https?:/i.test(source)) {
    const path = source.startsWith("file:") ? fileURLToPath(source) : source;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new UserError("There is no such file.");
    if (stats.size > MAX_BYTES) throw tooLarge();
    return readFileSync(path);
  }
  try {
    const response = await fetch(source, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) throw new UserError(`The server answered ${response.status}.`);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MAX_BYTES) throw tooLarge();
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const { message, cause } = error as Error & { cause?: Error };
    throw error instanceof UserError ? error : new UserError(`${cause?.message || message}.`);
  }
}

/** Writes the plain files of a zip or a gzipped tar archive into `destination`. Links are left out. */
export function unpack(bytes: Buffer, destination: string): void {
  for (const [name, content] of filesIn(bytes)) {
    if (isAbsolute(name) || name.split(/[\\/]/).includes("..")) {
      throw new UserError(`Its file "${name}" lies outside it.`);
    }
    try {
      mkdirSync(dirname(join(destination, name)), { recursive: true });
      writeFileSync(join(destination, name), content);
    } catch (error) {
      throw new UserError(`Its file "${name}" cannot be written: ${(error as NodeJS.ErrnoException).code}.`);
    }
  }
}

function filesIn(bytes: Buffer): [name: string, content: Uint8Array][] {
  try {
    return bytes.toString("latin1", 0, 2) === "PK" ? unzip(bytes) : untar(bytes);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge();
    throw error instanceof UserError ? error : new UserError(`It is not a sound archive: ${(error as Error).message}.`);
  }
}

function unzip(bytes: Buffer): [string, Uint8Array][] {
  let size = 0;
  const files = unzipSync(bytes, {
    filter({ name, originalSize }) {
      size += originalSize;
      if (size > MAX_BYTES) throw tooLarge();
      return !name.endsWith("/") && !name.startsWith("__MACOSX/");
    },
  });
  return Object.entries(files);
}

function untar(bytes: Buffer): [string, Uint8Array][] {
  const files: [string, Buffer[]][] = [];
  const parser = new Parser({
    strict: true,
    filter: (_, entry) => "type" in entry && entry.type === "File",
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      files.push([entry.path, chunks]);
      entry.on("data", (chunk) => chunks.push(chunk));
    },
  });
  parser.end(gunzipSync(bytes, { maxOutputLength: MAX_BYTES }));
  return files.map(([name, chunks]) => [name, Buffer.concat(chunks)]);
}
