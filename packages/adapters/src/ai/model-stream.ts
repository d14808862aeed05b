import type { IdleWatch } from "../idle.js";
import type { Part } from "./events.js";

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
  readonly #idle: IdleWatch;
  readonly #listener: StreamListener;
  /** Reads that were made ahead of demand, whose outcome the listener is told of by `readAhead`. */
  readonly #ahead: Promise<Step>[] = [];
  #readsAhead = false;
  #cancelled = false;

  constructor(source: ReadableStream<Part>, idle: IdleWatch, listener: StreamListener) {
    this.#reader = source.getReader();
    this.#idle = idle;
    this.#listener = listener;
    const pull = async (controller: ReadableStreamDefaultController<Part>) => {
      try {
        const step = this.#took(await this.#read());
        if (this.#cancelled) return;
        if (step.done) controller.close();
        else controller.enqueue(step.value);
      } catch (error) {
        this.#failed(error);
        throw error;
      }
    };
    this.stream = new ReadableStream({ pull, cancel: (reason) => this.#cancel(reason) }, { highWaterMark: 0 });
    // This is how the SDK takes the stream. Doing the piping here spares each chunk a stage.
    this.stream.pipeThrough = ({ writable, readable }) => {
      // As with any pipe, a failure reaches the reader through `readable`.
      this.#pipeTo(writable.getWriter()).catch(() => {});
      return readable;
    };
  }

  /** An abandoned request runs on and is billed. This reads to its end, and keeps all for a reader that returns. */
  async readAhead(): Promise<void> {
    this.#readsAhead = true;
    try {
      for (let done = false; !done; ) {
        const read = this.#reader.read();
        this.#ahead.push(read);
        done = this.#tell(await read).done;
      }
    } catch (error) {
      this.#listener.onError(error);
    }
  }

  async #pipeTo(writer: WritableStreamDefaultWriter<Part>): Promise<void> {
    writer.closed.catch((reason) => this.#cancel(reason).catch(() => {}));
    for (;;) {
      let step: Step;
      try {
        step = this.#took(await this.#read());
      } catch (error) {
        this.#failed(error);
        return writer.abort(error);
      }
      if (step.done) return writer.close();
      await writer.write(step.value);
    }
  }

  #read(): Promise<Step> {
    this.#idle.enter();
    return this.#ahead.shift() ?? this.#reader.read();
  }

  #took(step: Step): Step {
    this.#idle.leave();
    return this.#readsAhead || this.#cancelled ? step : this.#tell(step);
  }

  #failed(error: unknown): void {
    this.#idle.leave();
    this.#listener.onError(error);
  }

  #tell(step: Step): Step {
    if (step.done) this.#listener.onEnd();
    else this.#listener.onPart(step.value);
    return step;
  }

  #cancel(reason: unknown): Promise<void> {
    this.#cancelled = true;
    this.#listener.onCancel();
    return this.#reader.cancel(reason);
  }
}
