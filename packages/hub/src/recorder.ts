import { type TimeInput, type TracerProvider, trace } from "@opentelemetry/api";
import { networkEnvelope } from "#conventions";
import { isSampled, Mirror, type MirrorStats, type MirrorStore, runAtExit, withdrawFromExit } from "#mirror/internal";
import { fromSdkSpan, type SdkSpan, type SpanRecord } from "#records/core";
import { logFault, type Telemetry, type TypedSpan, warnOnce } from "#runtime";

/** Called with each hub span as it ends, in the mirror's form. What it throws or rejects with is only logged. */
export type Subscriber = (record: SpanRecord) => unknown;

/** A sampler that has taken none of this many spans is taken to take nothing. */
const UNRECORDED_UNTIL_REPORT = 100_000;

/** Ends the hub's spans, and hands each to the mirror and the subscribers. */
export class Recorder {
  readonly telemetry: Telemetry;
  readonly maxOpenSpans: number;
  readonly subscribers = new Set<Subscriber>();
  readonly #mirror: Mirror | undefined;
  #hasRecorded = false;
  #unrecorded = 0;
  #reported = false;

  constructor(telemetry: Telemetry, store: MirrorStore | undefined, maxOpenSpans: number) {
    this.telemetry = telemetry;
    this.maxOpenSpans = maxOpenSpans;
    this.#mirror = store && Mirror.of(store);
  }

  get stats(): MirrorStats | undefined {
    return this.#mirror?.stats;
  }

  /** Whether there is a tracer provider, yet. */
  isOn(): boolean {
    if (networkEnvelope.enabled(this.telemetry)) return true;
    this.#reportEmptyMirror("no tracer provider is registered. Start the OpenTelemetry SDK, or pass `tracerProvider`");
    return false;
  }

  finish(span: TypedSpan, time?: TimeInput): void {
    const recorded = span.recording && isSampled(span.otel);
    span.end(time);
    if (!recorded) {
      if (this.#mirror && !this.#hasRecorded) this.#countUnrecorded();
      return;
    }
    if (!this.#hasRecorded) withdrawFromExit(this.reportIfNothingWasRecorded);
    this.#hasRecorded = true;
    // The API cannot read a span back, but a recording one is the SDK's, which can.
    const ended = span.otel as unknown as SdkSpan;
    this.#mirror?.add(ended);
    if (this.subscribers.size > 0) this.#publish(fromSdkSpan(ended));
  }

  async flush(): Promise<void> {
    const provider = this.telemetry.options.tracerProvider ?? trace.getTracerProvider();
    const results = await Promise.allSettled([this.#mirror?.flush(), flushProvider(provider)]);
    for (const result of results) if (result.status === "rejected") logFault(result.reason);
  }

  readonly reportIfNothingWasRecorded = (): void => {
    withdrawFromExit(this.reportIfNothingWasRecorded);
    if (this.#hasRecorded || this.#unrecorded === 0) return;
    this.#reportEmptyMirror("the tracer provider recorded none of the hub's spans. Check its sampler");
  };

  reportTooManyOpen(subjects: string): void {
    warnOnce(
      `More than ${this.maxOpenSpans} ${subjects} have an open span, so the idlest are ended early, marked as cut short. ` +
        "If so many are really in use, raise maxOpenSpans.",
    );
  }

  /** At first, a sampler that takes nothing cannot be told from one that takes little. */
  #countUnrecorded(): void {
    if (++this.#unrecorded === 1) runAtExit(this.reportIfNothingWasRecorded);
    if (this.#unrecorded === UNRECORDED_UNTIL_REPORT) this.reportIfNothingWasRecorded();
  }

  #publish(record: SpanRecord): void {
    const notify = async (subscriber: Subscriber) => subscriber(structuredClone(record));
    for (const subscriber of [...this.subscribers]) notify(subscriber).catch(logFault);
  }

  #reportEmptyMirror(cause: string): void {
    if (!this.#mirror || this.#reported) return;
    this.#reported = true;
    warnOnce(`Nothing is written to ${this.#mirror.name}: ${cause}.`);
  }
}

async function flushProvider(
  provider: TracerProvider & { getDelegate?(): TracerProvider; forceFlush?(): Promise<void> },
): Promise<void> {
  // The global provider is a proxy for the SDK's.
  if (provider.getDelegate) await flushProvider(provider.getDelegate());
  else await provider.forceFlush?.();
}
