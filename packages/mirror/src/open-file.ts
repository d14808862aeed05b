import { fs, path } from "#records/rotation";

const LINE_FEED = 0x0a;
const WRITER_PATIENCE_MS = 20;
// A look at the file costs as much as a write. So a flood that has had the file to itself looks only now and then.
const LOOKS_UNTIL_ALONE = 256;
const LOOK_INTERVAL_MS = 0.1;
/** No file is rotated, compressed and removed in less time than this. */
const STALL_MS = 1;

/** A file opened for appending lines. Other processes may append to it too, rename it or remove it. */
export class OpenFile {
  /** As it was found, plus what has been appended here. */
  size: number;
  readonly inode: number;
  readonly #fs = fs();
  readonly #location: string;
  readonly #descriptor: number;
  #hasAppended = false;
  #looks = 0;
  #lookedAt = performance.now();

  constructor(location: string) {
    this.#location = location;
    this.#descriptor = openPrivately(location);
    ({ ino: this.inode, size: this.size } = this.#fs.fstatSync(this.#descriptor));
  }

  /** Whether it still has its name, and nobody else has written to it. */
  isUntouched(): boolean {
    const now = performance.now();
    if (this.#looks >= LOOKS_UNTIL_ALONE && now < this.#lookedAt + LOOK_INTERVAL_MS) return true;
    this.#looks++;
    this.#lookedAt = now;
    const found = this.#statByName();
    return found?.ino === this.inode && found.size === this.size;
  }

  /** One write, which the system keeps whole among those of other processes. */
  append(asciiLines: string): void {
    const text = !this.#hasAppended && this.#endsTorn(this.size) ? `\n${asciiLines}` : asciiLines;
    const written = this.#fs.writeSync(this.#descriptor, text, null, "latin1");
    if (written < text.length) {
      // A disk that fills up takes part of a write. That part is taken back, so that a retry repeats no record.
      if (this.#sizeNow() === this.size + written) this.#fs.ftruncateSync(this.#descriptor, this.size);
      throw new Error(`there was room for only ${written} of ${text.length} bytes`);
    }
    this.size += written;
    this.#hasAppended = true;
  }

  /** Whether this process stalled between its last look and its write, and the file was removed in that time. */
  wasRemovedMeanwhile(): boolean {
    if (performance.now() < this.#lookedAt + STALL_MS) return false;
    return this.#statByName()?.ino !== this.inode && this.#fs.fstatSync(this.#descriptor).nlink === 0;
  }

  close(): void {
    this.#fs.closeSync(this.#descriptor);
  }

  /** Whether a crash left the last line unfinished. One that a live process is still writing finishes in a moment. */
  #endsTorn(size: number): boolean {
    if (size === 0) return false;
    const last = new Uint8Array(1);
    this.#fs.readSync(this.#descriptor, last, 0, 1, size - 1);
    if (last[0] === LINE_FEED) return false;
    for (let waited = 0; waited < WRITER_PATIENCE_MS; waited++) {
      sleep(1);
      const newSize = this.#sizeNow();
      if (newSize !== size) return this.#endsTorn(newSize);
    }
    return true;
  }

  #statByName() {
    return this.#fs.statSync(this.#location, { throwIfNoEntry: false });
  }

  #sizeNow(): number {
    return this.#fs.fstatSync(this.#descriptor).size;
  }
}

function openPrivately(location: string): number {
  const open = () => fs().openSync(location, "a+", 0o600);
  try {
    return open();
  } catch {
    fs().mkdirSync(path().dirname(location), { recursive: true, mode: 0o700 });
    return open();
  }
}

function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
