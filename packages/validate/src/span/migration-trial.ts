import { lazy, memoize } from "#common";
import {
  type Conventions,
  defaultVersionIndex,
  findDialect,
  formatSelection,
  GEN_AI,
  keyNames,
  parseSelection,
  type Selection,
} from "#model";
import type { SpanRecord } from "#records/core";
import { createConverter, createDetector, type DetectedVersions } from "#shims/core";
import type { Cause, Group } from "../findings.js";
import type { ReadFacts } from "./shape.js";

/** Of each cause in a chunk, so many spans are tried. More would make a faulty file as slow to check as to convert. */
const SPANS_TRIED = 20;

/** Gives what is wrong with a span when it is held to these versions. */
export type Recheck = (record: SpanRecord, place: ReadFacts, versions: Selection) => Cause[];

/** Learns whether `migrate` removes a finding by converting its span and checking again, so that the advice is never a guess. */
export class MigrationTrial {
  readonly #conventions: Conventions;
  readonly #semconv: Selection | undefined;
  readonly #groups: Group<unknown>[] = [];
  readonly #detect = lazy(() => createDetector(this.#conventions));
  /** A cause that stays on one span gets no advice, whatever later chunks show, so they need not try it. */
  readonly #verdicts = memoize((_cause: string) => ({ stays: false }));
  readonly #newestName = memoize((key: string) => keyNames(this.#conventions, key)[0] ?? key);
  readonly #migrationTo = memoize((target: string) => {
    const to = parseSelection(this.#conventions, target);
    return { to, convert: createConverter(this.#conventions, { to, structured: true }) };
  });

  constructor(conventions: Conventions, semconv: Selection | undefined) {
    this.#conventions = conventions;
    this.#semconv = semconv;
  }

  /** Tells of a finding on the present span. One span that keeps it settles the matter. */
  add(group: Group<unknown>): void {
    if (group.count > SPANS_TRIED || group.cause.deviation !== undefined) return;
    const isOpen = (group.count === 1 && !this.#verdictOn(group.cause).stays) || group.migrateTo !== undefined;
    if (isOpen) this.#groups.push(group);
  }

  /** Ends a span, and marks the groups of its findings. */
  run(record: SpanRecord, place: ReadFacts, recheck: Recheck): void {
    if (this.#groups.length === 0) return;
    const groups = this.#groups.splice(0);
    const source = this.#detect()(record);
    const target = source && this.#targetFor(source);
    const migration = target === undefined ? undefined : this.#migrationTo(target);
    const left = source && migration && recheck(migration.convert(record, source), place, migration.to);
    for (const group of groups) {
      const isRemoved = left?.every((cause) => !this.#isSame(cause, group.cause));
      group.migrateTo = isRemoved ? target : undefined;
      if (!isRemoved) this.#verdictOn(group.cause).stays = true;
    }
  }

  #verdictOn({ code, spanType, within, message }: Cause): { stays: boolean } {
    return this.#verdicts([code, spanType, within, message].join("\n"));
  }

  /** What was asked for, or else the default version, but never one before the span's own. */
  #targetFor({ selection, unreadable }: DetectedVersions): string | undefined {
    if (unreadable) return undefined;
    const registry = this.#conventions.registries.find(({ name }) => name === GEN_AI);
    const asked = this.#semconv;
    if (asked) {
      const dialect = asked.dialect && findDialect(this.#conventions, asked.dialect);
      return dialect && !dialect.writable
        ? undefined
        : formatSelection(this.#conventions, asked).replace(`${GEN_AI}@`, "");
    }
    if (!registry) return undefined;
    const own = registry.versions.findIndex(({ version }) => version === selection.versions[GEN_AI]);
    return registry.versions[Math.max(own, defaultVersionIndex(registry))]?.version;
  }

  #isSame(after: Cause, before: Cause): boolean {
    if (after.code !== before.code) return false;
    if (after.attribute === undefined || before.attribute === undefined) return true;
    return this.#newestName(after.attribute) === this.#newestName(before.attribute);
  }
}
