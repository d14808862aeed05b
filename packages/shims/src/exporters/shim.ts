import * as api from "@opentelemetry/api";
import { printable, refuseUnknownOptions } from "#common";
import type { Conventions } from "#model";
import type { Attributes, SdkSpan } from "#records/core";
import { ContentFilter } from "../content.js";
import type { ContentPlace } from "../content-attributes.js";
import { createScopeCopier } from "../destination.js";
import { readShimOptions, SHIM_OPTIONS, type ShimOptions } from "../options.js";

/** Keys may hold ids, and then there would be no end of warnings. */
const MAX_WARNINGS = 200;

/** One of the SDK's exporters, spelt out so that this package needs no SDK. */
export interface ExporterLike<Batch, Result> {
  export(batch: Batch, done: (result: Result) => void): void;
  shutdown(): Promise<void>;
  forceFlush?(): Promise<void>;
}

export type SdkResource = SdkSpan["resource"];
export type SdkScope = SdkSpan["instrumentationScope"] & { attributes?: object };

/** What the exporters of the three signals share. Each hands on copies, so other exporters see the originals. */
export abstract class Shim<Batch, Result> implements ExporterLike<Batch, Result> {
  protected readonly conventions: Conventions;
  protected readonly settings;
  protected readonly content: ContentFilter | undefined;
  readonly #exporter: ExporterLike<Batch, Result>;
  readonly #scopeWith = createScopeCopier<SdkScope>("schemaUrl");
  readonly #resources = new WeakMap<object, SdkResource>();
  readonly #scopes = new WeakMap<object, SdkScope>();
  readonly #warnedKeys = new Set<string>();

  /** Throws if an option or a version is unknown, or a version cannot be written. */
  constructor(exporter: ExporterLike<Batch, Result>, options: ShimOptions) {
    refuseUnknownOptions(options, SHIM_OPTIONS);
    const { conventions, stripContent, keepText, ...settings } = readShimOptions(options);
    this.#exporter = exporter;
    this.conventions = conventions;
    this.settings = settings;
    this.content = stripContent ? new ContentFilter(conventions, keepText) : undefined;
  }

  protected abstract shim(batch: Batch): Batch;

  export(batch: Batch, done: (result: Result) => void): void {
    this.#exporter.export(this.shim(batch), done);
  }

  shutdown(): Promise<void> {
    return this.#exporter.shutdown();
  }

  async forceFlush(): Promise<void> {
    await this.#exporter.forceFlush?.();
  }

  /** `noun` names one item, for the message that it could not be converted. */
  protected each<Item>(items: Item[], noun: string, convert: (item: Item) => Item | Item[]): Item[] {
    return items.flatMap((item) => {
      try {
        return convert(item);
      } catch (error) {
        // Passing it on would leak what had to be removed.
        const outcome = this.content ? "dropped" : "sent as it is";
        api.diag.error(`spanwright: ${noun} could not be converted, and is ${outcome}`, error);
        return this.content ? [] : [item];
      }
    });
  }

  protected resourceWith(resource: SdkResource, attributes: Attributes = {}): SdkResource {
    const converted =
      this.#resources.get(attributes) ??
      Object.create(resource, {
        attributes: { value: attributes },
        getRawAttributes: { value: () => Object.entries(attributes) },
      });
    this.#resources.set(attributes, converted);
    return converted;
  }

  /** The scope without its content, under a schema URL. */
  protected scopeWith(scope: SdkScope, schemaUrl: string | undefined): SdkScope {
    let stripped = scope;
    if (this.content && scope.attributes) {
      const attributes = this.content.stripAttributes(scope.attributes as Attributes, { in: "scope" }, this.warn);
      stripped = this.#scopes.get(scope) ?? { ...scope, attributes };
      this.#scopes.set(scope, stripped);
    }
    return schemaUrl ? this.#scopeWith(stripped, schemaUrl) : stripped;
  }

  /** Nobody would miss a prompt, but a dashboard may need an undeclared key. Few applications listen to `diag`. */
  protected readonly warn = ({ key, reason }: ContentPlace): void => {
    if (reason !== "undeclared" || this.#warnedKeys.has(key) || this.#warnedKeys.size === MAX_WARNINGS) return;
    this.#warnedKeys.add(key);
    const last = this.#warnedKeys.size === MAX_WARNINGS ? " No more keys will be named." : "";
    const advice = `If it is safe, add it to keepText.${last}`;
    console.warn(`spanwright: stripContent removes "${printable(key)}", whose text nothing declares. ${advice}`);
  };
}
