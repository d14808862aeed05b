import type { Part } from "./events.js";
import type { IdleWatch } from "./idle.js";

export interface StreamListener {
  onPart(part: Part): void;
  onEnd(): void;
  onError(error: unknown): void;
  onCancel(): void;
}

type Step = Awaited<ReturnType<ReadableStreamDefaultReader<Part>["read"]>>;

/** Stands between a provider's stream and the AI SDK, to see what passes and whether anyone still asks for it. */
export class ModelStream {
  readonly stream: ReadableStream<Part>;
  readonly #reader: ReadableStreamDefaultReader<Part>;
  readonly #listener: StreamListener;
  /** Reads that were made ahead of demand. */
  readonly #ahead: Promise<Step>[] = [];
  #cancelled = false;

  constructor(source: ReadableStream<Part>, idle: IdleWatch, listener: StreamListener) {
    this.#reader = source.getReader();
    this.#listener = listener;
    const pull = async (controller: ReadableStreamDefaultController<Part>) => {
      idle.enter();
      try {
        const step = await (this.#ahead.shift() ?? this.#read());
        if (this.#cancelled) return;
        if (step.done) controller.close();
        else controller.enqueue(step.value);
      } finally {
        idle.leave();
      }
    };
    const cancel = (reason: unknown) => {
      this.#cancelled = true;
      listener.onCancel();
      return this.#reader.cancel(reason);
    };
    this.stream = new ReadableStream({ pull, cancel }, { highWaterMark: 0 });
  }

  /** An abandoned request runs on and is billed. This reads to its end, and keeps all for a reader that returns. */
  async readAhead(): Promise<void> {
    for (let done = false; !done; ) {
      const read = this.#read();
      this.#ahead.push(read);
      done = await read.then(
        (step) => step.done,
        () => true,
      );
    }
  }

  #read(): Promise<Step> {
    return this.#reader.read().then(this.#onStep, this.#onError);
  }

  readonly #onStep = (step: Step): Step => {
    if (step.done) this.#listener.onEnd();
    else this.#listener.onPart(step.value);
    return step;
  };

  readonly #onError = (error: unknown): never => {
    this.#listener.onError(error);
    throw error;
  };
}
