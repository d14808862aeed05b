import { memoize } from "#common";
import { type Conventions, type Selection, STAMP } from "#model";
import type { Attributes, SpanRecord } from "#records/core";
import { Census, type ChunkCensus } from "../census.js";
import type { Edition } from "../edition.js";
import type { Expectations } from "../expect/parse.js";
import { type Cause, causeOf, excuses, type Fault, FindingGroups, type Group, quote } from "../findings.js";
import { type ChunkFacts, FactWriter } from "../relations/facts.js";
import { type AttributeRules, exceeds, type Spelling } from "./attributes.js";
import { Classifier } from "./classifier.js";
import { ContentGate } from "./content.js";
import type { PartListener } from "./events.js";
import { sumOf } from "./gen-ai.js";
import { UNDECLARED } from "./links.js";
import { MigrationTrial } from "./migration-trial.js";
import { createResourceCheck, createResourceReader, NO_RESOURCE, type Resource } from "./resources.js";
import { checkShape, hasSoundIds, pointsNowhere, type ReadFacts } from "./shape.js";
import type { TypeRules } from "./type-rules.js";
import { wrongType } from "./values.js";

/** What each thread needs. It crosses to the workers, so it is plain data. */
export interface CheckSetup {
  conventions: Conventions;
  semconv: Selection | undefined;
  forbidContent: boolean;
  keepText: string[];
  expectations: Expectations;
  /** Whether to list the keys of each span type, for a baseline. */
  listKeys: boolean;
  /** Whether the last registry is the user's, so that its entries are counted. */
  countsCoverage: boolean;
  maxExamples: number;
}

/** A span by its position in its chunk. */
export interface Sighting {
  row: number;
  spanId: string;
}

export interface ChunkResult {
  groups: Group<Sighting>[];
  facts: ChunkFacts;
  census: ChunkCensus;
}

/** Applies every rule that needs only one span, and notes the few facts that the other rules need. */
export class SpanChecker implements PartListener {
  readonly #setup: CheckSetup;
  readonly #classifier: Classifier;
  readonly #gate: ContentGate | undefined;
  readonly #resourceOf = createResourceReader();
  readonly #resourceFaults = memoize((edition: Edition) => createResourceCheck(edition));
  readonly #facts: FactWriter;
  readonly #trial: MigrationTrial | undefined;
  /** For spans as `migrate` would leave them. */
  readonly #checkerAt = memoize(
    (semconv: Selection) => new SpanChecker({ ...this.#setup, semconv, forbidContent: false }, { trials: false }),
  );
  #tally: FindingGroups<Sighting>;
  #census: Census;

  #row = 0;
  #record!: SpanRecord;
  #rules: TypeRules | undefined;
  #within: string | undefined;
  #damaged = false;
  /** The span is checked after conversion, so its keys are not those that its emitter wrote. */
  #converted = false;

  constructor(setup: CheckSetup, { trials = true } = {}) {
    this.#setup = setup;
    this.#facts = new FactWriter(setup.conventions, setup.expectations);
    this.#trial = trials ? new MigrationTrial(setup.conventions, setup.semconv) : undefined;
    this.#classifier = new Classifier(setup.conventions, setup.semconv);
    this.#gate = setup.forbidContent ? new ContentGate(setup.conventions, setup.keepText) : undefined;
    this.#tally = new FindingGroups(setup.maxExamples);
    this.#census = new Census(setup, this.#sighting);
  }

  record(original: SpanRecord, place: ReadFacts): void {
    const classified = this.#classifier.classify(original);
    const resource = this.#resourceOf(original.resource);
    const record = classified?.record ?? original;
    const rules = classified?.rules;
    this.#record = record;
    this.#rules = rules;
    this.#converted = record !== original;
    this.#damaged = false;

    const duration = place.end - place.start;
    checkShape(original, place, this.#onGeneralFault);
    this.#checkText(original, classified?.unknownRegistries);
    const context = { original, format: place.format, resource: resource.hash, duration, damaged: this.#damaged };
    // A span on trial has no trial of its own, and no place among the others.
    if (this.#trial) this.#facts.addSpan(record, rules, context);
    if (rules) {
      this.#census.addSpan(original, classified, resource.service);
      classified.faults?.forEach(this.onFault);
      if (classified.staleUrl) this.#count(staleSchemaUrl(classified.staleUrl));
      this.#checkConventions(record, rules, duration);
      this.#checkResource(resource, rules.edition);
      if (place.oddities.length > 0) this.#checkWholeDoubles(place, rules);
    }
    this.#checkLinks(record, rules, place);
    this.#trial?.run(original, place, this.#recheck);
    this.#row++;
  }

  /** Hands over what was found since the last call. */
  finish(): ChunkResult {
    const result = { groups: this.#tally.groups, facts: this.#facts.take(), census: this.#census.result() };
    this.#tally = new FindingGroups(this.#setup.maxExamples);
    this.#census = new Census(this.#setup, this.#sighting);
    this.#row = 0;
    return result;
  }

  readonly onFault = (fault: Fault): void => {
    this.#count(fault, this.#rules?.type?.id, this.#within);
  };

  onSpelling(spelling: Spelling): void {
    if (!this.#converted) this.#census.addSpelling(spelling);
  }

  onExcess(parts: string[], total: string): void {
    const { edition } = this.#rules as TypeRules;
    if (this.#within === undefined) {
      const { attributes } = this.#classifier.toNewest(this.#record, edition.source);
      const newest = (key: string) => edition.namesOf(key)[0] as string;
      const sum = sumOf(attributes, parts.map(newest));
      if (sum !== 0 && !exceeds(sum, attributes[newest(total)])) return;
    }
    const message = `${parts.map(quote).join(" plus ")} is above ${quote(total)}, which includes it.`;
    this.onFault({ code: "exceeds-total", attribute: parts[0], message });
  }

  checkPart(within: string, rules: AttributeRules, attributes: Attributes, inherited?: Attributes): void {
    const { name, kind, status } = this.#record;
    this.#within = within;
    rules.check({ name, kind, status, attributes }, this, inherited);
    this.#within = undefined;
  }

  #checkConventions(record: SpanRecord, rules: TypeRules, duration: number): void {
    for (const check of rules.identityChecks) {
      const fault = check(record);
      if (fault) this.onFault(fault);
    }
    rules.attributes.check(record, this);
    rules.usage?.check(record, duration, this);
    if (record.events.length > 0) rules.events?.check(record, this);
  }

  #checkWholeDoubles({ oddities }: ReadFacts, { attributes }: TypeRules): void {
    const doubles = oddities.filter(({ code, field }) => code === "whole-double" && attributes.declaresInt(field));
    for (const { field } of doubles) this.onFault(wrongType(field, "int", "a double"));
  }

  #checkResource(resource: Resource, edition: Edition): void {
    if (resource === NO_RESOURCE) return;
    for (const fault of this.#resourceFaults(edition)(resource)) this.#count(fault, undefined, "resource");
  }

  #checkLinks(record: SpanRecord, rules: TypeRules | undefined, { format, soundIds }: ReadFacts): void {
    const links = rules?.links;
    // Jaeger's v1 JSON has no place for the attributes that tell links apart.
    const unmarked = record.links.length > 0 && format === "jaeger";
    for (const link of record.links) {
      const use = links && !unmarked ? links.identify(link) : UNDECLARED;
      if (use === UNDECLARED && !unmarked) links?.checkUndeclared(link, this);
      const isSound = soundIds || hasSoundIds(link);
      if (isSound && this.#trial) this.#facts.addLink(record, link, use);
      if (!isSound && use !== UNDECLARED && pointsNowhere(link)) links?.reportNoTarget(use, this);
    }
    if (!unmarked) links?.checkRequired(record, this);
  }

  /** Reports unknown registries and forbidden content, which no dialect's deviations excuse. */
  #checkText(record: SpanRecord, unknownRegistries: readonly string[] = []): void {
    for (const registry of unknownRegistries) this.#tally.add(unknownRegistry(registry), this.#sighting);
    for (const cause of this.#gate?.check(record, this.#rules?.type?.id, unknownRegistries) ?? []) {
      this.#tally.add(cause, this.#sighting);
    }
  }

  /** One cause whatever the span's type. */
  readonly #onGeneralFault = (fault: Fault): void => {
    this.#damaged ||= fault.code === "invalid-id" || fault.code === "invalid-record";
    this.#count(fault);
  };

  #count(fault: Fault, spanType?: string, within?: string): void {
    const known = this.#rules?.deviations.find(
      ({ deviation, applies }) => excuses(deviation, fault) && applies(this.#record),
    );
    const isExcused = fault.ifStamped !== undefined && STAMP in this.#record.attributes;
    const excused = isExcused ? { ...fault, deviation: fault.ifStamped } : fault;
    const group = this.#tally.add(causeOf(excused, spanType, within, known?.deviation), this.#sighting);
    this.#trial?.add(group);
  }

  readonly #recheck = (record: SpanRecord, place: ReadFacts, versions: Selection): Cause[] => {
    const checker = this.#checkerAt(versions);
    checker.record(record, place);
    return checker.finish().groups.map(({ cause }) => cause);
  };

  readonly #sighting = (): Sighting => ({ row: this.#row, spanId: this.#record.span_id });
}

function staleSchemaUrl(about: string): Fault {
  const message = `The schema URL is ${quote(about)}, but the span has a later version's names.`;
  return { code: "stale-schema-url", about, message };
}

function unknownRegistry(about: string): Cause {
  return {
    code: "unknown-registry",
    about,
    message: `The stamp names ${quote(about)}, a registry that was not given.`,
  };
}
