import { memoize } from "#common";
import { type Conventions, findDialect, inNamespaces } from "#model";
import { asSpan, type DataPoint, dropUnknownFields, eventNameOf, type LogRecord, type SpanRecord } from "#records";
import { ContentFilter, type ContentPlace, createDetector, type Detector } from "#shims/core";
import { type Cause, isIdentifier, quote } from "../findings.js";

/** The instrumentation scope of generated builders, and so of the middleware, the hub and the adapters. */
const OWN_SCOPE = "spanwright";
const ERROR_TEXT =
  /^status_message$|^otel\.status_description$|(?:^|\.)(?:error|exception)[._](?:message|stacktrace|type)$/;
/** The namespaces of OpenTelemetry's core, and of web frameworks, whose keys mark a request, a query or a message. */
const ORDINARY_KEY =
  /^(?:http|url|db|rpc|messaging|graphql|net|network|dns|tls|peer|faas|express|koa|fastify|nestjs|next)\./;
/** A query may be its span's name, and a log line its event's. */
const NAMES = ["span_name", "event_name"];
const STRIP = "ShimExporter's `stripContent` or `spanwright migrate --strip-content`";
const ONLY_TOKENS = "They look like ids or names. `--strip-content` removes them, unless `--keep-text` names the key.";

const PLAIN_LOG_TEXT: Cause = { code: "plain-log-text", message: "Plain log lines hold text." };

/** Who wrote a span, which decides what its reader can do about its content. */
interface Author {
  isOurs: boolean;
  name: string;
  /** How to make it leave content out, where its dialect says. */
  captureOff?: string;
}

/** The rules of `--forbid-content`: one cause for each piece of text that stripping would remove. */
export class ContentGate {
  readonly #conventions: Conventions;
  readonly #filter: ContentFilter;
  readonly #detect: Detector;
  readonly #authors = memoize((scope: string) => memoize((dialect: string) => this.#describeAuthor(scope, dialect)));
  /** Wording a cause takes longer than finding it, and a file repeats the same few. */
  readonly #causes = memoize((author: Author) => memoize((place: string) => describe(JSON.parse(place), author)));

  constructor(conventions: Conventions, keepText: string[]) {
    this.#conventions = conventions;
    this.#filter = new ContentFilter(conventions, keepText);
    this.#detect = createDetector(conventions);
  }

  /** `unknownRegistries` are those that the span's stamp names, and that were not given. */
  check(record: SpanRecord, spanType: string | undefined, unknownRegistries: readonly string[]): Cause[] {
    const places = this.#filter.find(record);
    // A mirror's line may have fields of its own. As in `migrate`, each counts as a key such as `span.FIELD`.
    dropUnknownFields(record, (name, value) => {
      this.#filter.stripAttributes({ [name]: value }, { in: "attribute" }, (place) => places.push(place));
      return true;
    });
    if (places.length === 0) return [];
    const author = this.#authorOf(record);
    return places.flatMap((found) => {
      const isCommon = ERROR_TEXT.test(found.key) || NAMES.includes(found.key);
      const place: ContentPlace = isCommon && this.#isOrdinary(record) ? { ...found, reason: "sensitive" } : found;
      const cause = this.#causes(author)(JSON.stringify(place));
      const isOnSpan = !isShared(place);
      const typed = isOnSpan && !cause.listed ? { ...cause, spanType } : cause;
      if (!isOnSpan || place.reason !== "undeclared") return typed;
      return [typed, ...unknownRegistries.map((registry) => mayBeContent(place, registry))];
    });
  }

  /** `within` is what findings call the record. */
  checkLog(record: LogRecord, within: string): Cause[] {
    const places: ContentPlace[] = [];
    this.#filter.stripLog(record, (place) => places.push(place));
    if (eventNameOf(record) !== "") return this.#describeAll(places, record, within);
    // Any application logs sentences and errors. Only a key that is known to hold content is more than that.
    const isOrdinary = (place: ContentPlace) =>
      !isShared(place) && (place.reason !== "content" || ERROR_TEXT.test(place.key));
    const causes = this.#describeAll(
      places.filter((place) => !isOrdinary(place)),
      record,
      within,
    );
    return places.some(isOrdinary) ? [...causes, PLAIN_LOG_TEXT] : causes;
  }

  checkPoint(record: DataPoint, within: string): Cause[] {
    const places: ContentPlace[] = [];
    this.#filter.stripPoint(record, (place) => places.push(place));
    return this.#describeAll(places, record, within);
  }

  #describeAll(places: ContentPlace[], record: LogRecord | DataPoint, within: string): Cause[] {
    return places.map((place) => {
      const cause = this.#causes(this.#authorOf(asSpan(record)))(JSON.stringify(place));
      if (isShared(place) || cause.listed) return cause;
      return { ...cause, within: place.in === "body" || place.in === "exemplar" ? `${within}, ${place.in}` : within };
    });
  }

  /** Any service's requests and queries fail, and their errors say why. A span with a key of the conventions is an agent's. */
  #isOrdinary(record: SpanRecord): boolean {
    const keys = Object.keys(record.attributes);
    const isAgents = (key: string) => inNamespaces(this.#conventions.registries, key);
    if (!keys.some((key) => ORDINARY_KEY.test(key)) || keys.some(isAgents)) return false;
    return !this.#detect(record)?.selection.dialect;
  }

  #authorOf(record: SpanRecord): Author {
    return this.#authors(record.scope?.name ?? "")(this.#detect(record)?.selection.dialect ?? "");
  }

  #describeAuthor(scope: string, dialect: string): Author {
    const name = scope === "" ? "the library that wrote it" : quote(scope);
    return { isOurs: scope === OWN_SCOPE, name, captureOff: findDialect(this.#conventions, dialect)?.captureOff };
  }
}

const isShared = (place: ContentPlace) => place.in === "resource" || place.in === "scope";

function describe(place: ContentPlace, author: Author): Cause {
  const { key, reason } = place;
  if (reason === "sensitive") {
    const message = `${quote(key)} may hold secrets or personal data.`;
    return { code: "sensitive-text", attribute: key, message, listed: "These keys may hold secrets or personal data" };
  }
  if (reason === "undeclared" && !place.freeText) {
    const listed = "These keys are undeclared, and hold short text";
    return { code: "undeclared-text", attribute: key, message: quote(key), deviation: ONLY_TOKENS, listed };
  }
  const where = { attribute: key, within: withinOf(place) };
  if (reason === "undeclared") {
    const message = `${quote(key)} holds free text, and nothing declares that to be safe.`;
    return { code: "undeclared-text", ...where, message, fix: adviceOnUndeclared(place, author) };
  }
  const content = { code: "forbidden-content", fix: adviceOnContent(place, author) } as const;
  if (place.in === "status") return { ...content, about: key, message: "The status message holds error text." };
  return { ...content, ...where, message: `${quote(key)} holds content.` };
}

function withinOf(place: ContentPlace): string | undefined {
  if (place.in === "attribute" || place.in === "status") return undefined;
  return isIdentifier(place.event) ? `event ${place.event}` : place.in;
}

function adviceOnContent(place: ContentPlace, { isOurs, name, captureOff }: Author): string {
  if (place.in === "resource") return "Take it out of the SDK's resource, or of OTEL_RESOURCE_ATTRIBUTES.";
  if (isOurs) {
    return "Set `captureContent: false`. If capture is off, the application set this itself, as through `span.otel`.";
  }
  // Few libraries count their errors as content.
  if (ERROR_TEXT.test(place.key)) return `It comes from ${name}, not from Spanwright. Remove it with ${STRIP}.`;
  return `${captureOff ?? `Turn content capture off in ${name}.`} Or remove it with ${STRIP}.`;
}

function adviceOnUndeclared(place: ContentPlace, { isOurs, name }: Author): string {
  const ifSafe = `If it is safe, pass \`--keep-text '${place.key.replaceAll("'", "'\\''")}'\`.`;
  if (place.in === "resource") return `${ifSafe} If not, take it out of the SDK's resource.`;
  if (isOurs) return `${ifSafe} If not, declare it in your registry with \`content: true\`, or stop setting it.`;
  return `${ifSafe} If not, turn content capture off in ${name}, or remove it with ${STRIP}.`;
}

function mayBeContent(place: ContentPlace, registry: string): Cause {
  const message = `${quote(place.key)} may be content in ${quote(registry)}, which the stamp names and which was not given.`;
  return { code: "unknown-registry", level: "error", attribute: place.key, within: withinOf(place), message };
}
