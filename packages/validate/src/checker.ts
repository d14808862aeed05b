import type { ChunkVisitor, Place } from "#records";
import { type DataPoint, eventNameOf, type LogRecord, type SpanRecord } from "#records/core";
import { type LogChunk, LogWriter } from "#traces";
import { CoverageCounter } from "./coverage.js";
import { type ChunkSignals, SignalChecker } from "./signals/checker.js";
import { type CheckSetup, type ChunkResult, SpanChecker } from "./span/checker.js";
import type { ReadFacts } from "./span/shape.js";

export interface CheckedChunk {
  spans: ChunkResult;
  signals: ChunkSignals;
  logUsage: LogChunk;
  coverage: Map<string, number> | undefined;
}

/** Hands each record of a chunk to the checks for its signal. */
export class Checker implements ChunkVisitor<CheckedChunk> {
  readonly #spans: SpanChecker;
  readonly #signals: SignalChecker;
  readonly #logUsage: LogWriter;
  readonly #coverage: CoverageCounter | undefined;

  constructor(setup: CheckSetup) {
    this.#spans = new SpanChecker(setup);
    this.#signals = new SignalChecker(setup);
    this.#logUsage = new LogWriter(setup.conventions);
    this.#coverage = setup.countsCoverage ? new CoverageCounter(setup.conventions) : undefined;
  }

  record(span: SpanRecord, place: ReadFacts): void {
    this.#spans.record(span, place);
    this.#coverage?.addSpan(span);
  }

  log(record: LogRecord, place: Place): void {
    this.#signals.log(record, place);
    this.#logUsage.add(record);
    this.#coverage?.addSignal("events", eventNameOf(record), record);
  }

  point(record: DataPoint, place: Place): void {
    this.#signals.point(record, place);
    this.#coverage?.addSignal("metrics", record.name, record);
  }

  finish(): CheckedChunk {
    return {
      spans: this.#spans.finish(),
      signals: this.#signals.finish(),
      logUsage: this.#logUsage.take(),
      coverage: this.#coverage?.take(),
    };
  }
}
