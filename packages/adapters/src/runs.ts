import { Recent } from "#runtime/envelopes";

/** A library's runs, by id. The latest abandoned ones are kept too, since their readers may yet come back. */
export class Runs<Run> {
  readonly #open = new Map<string, Run>();
  readonly #abandoned = new Recent<Run>(128);

  add(id: string, run: Run): void {
    this.#open.set(id, run);
  }

  find(id = ""): Run | undefined {
    return this.#open.get(id) ?? this.#abandoned.get(id);
  }

  take(id: string): Run | undefined {
    const run = this.find(id);
    this.#open.delete(id);
    return run;
  }

  /** Says whether the run was still open. */
  abandon(id: string): boolean {
    const run = this.#open.get(id);
    if (run) this.#abandoned.set(id, run);
    return this.#open.delete(id);
  }
}
