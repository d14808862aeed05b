import { type ErrorCode, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument } from "yaml";
import { lazy } from "#common";
import type { Diagnostic, DiagnosticCode } from "./diagnostics.js";
import { findExcess, TOO_DEEP } from "./excess.js";

type Key = string | number;

const SYNTAX_ADVICE: Partial<Record<ErrorCode, string>> = {
  DUPLICATE_KEY: "This key is given twice. Remove one, or merge their values.",
  MULTIPLE_DOCS: "A file holds one YAML document. Move what follows `---` to a file of its own.",
  TAB_AS_INDENT: "YAML cannot be indented with tabs. Use spaces.",
};

function likelySlip(text: string): string {
  if (/(^ *|:)\u00a0/m.test(text)) return "The file has no-break spaces, as text from a web page does. Use plain ones.";
  return 'Check the indentation, and quote text that has ": " in it or starts with a symbol.';
}

/** One YAML or JSON file. */
export class SourceFile {
  readonly path: string;
  readonly text: string;
  readonly #diagnostics: Diagnostic[];
  readonly #parsed = lazy(() => {
    const lines = new LineCounter();
    const document = parseDocument(this.text, {
      lineCounter: lines,
      prettyErrors: false,
      merge: true,
      logLevel: "error",
    });
    return { document, lines };
  });

  constructor(path: string, text: string, diagnostics: Diagnostic[]) {
    this.path = path;
    this.text = text;
    this.#diagnostics = diagnostics;
  }

  /** Its value, or `undefined` if it is not well formed. */
  parse(): unknown {
    const { document } = this.#parsed();
    for (const { code, pos, message } of document.errors) {
      if (code === "RESOURCE_EXHAUSTION") return this.report("limit", TOO_DEEP, pos[0]);
      const problem = SYNTAX_ADVICE[code] ?? `${message}. ${likelySlip(this.text)}`;
      if (code !== "DUPLICATE_KEY") return this.report("syntax", problem, pos[0]);
      this.report("duplicate", problem, pos[0]);
    }
    const excess = findExcess(document);
    if (excess) return this.report(excess.code, excess.message, excess.offset);
    try {
      return document.toJS({ maxAliasCount: -1 });
    } catch (error) {
      return this.report("syntax", `${(error as Error).message}.`, Math.max(0, this.text.indexOf("<<")));
    }
  }

  report(code: DiagnosticCode, message: string, offset: number): undefined {
    this.#diagnostics.push({ code, message, file: this.path, ...this.position(offset) });
  }

  position(offset: number): { line: number; column: number } {
    const { line, col } = this.#parsed().lines.linePos(offset);
    return { line, column: col };
  }

  /** The node at `path`, or the nearest one above it. */
  find(path: Key[], part: "key" | "value"): Node | undefined {
    const { document } = this.#parsed();
    let node: Node | undefined = document.contents ?? undefined;
    for (const [index, step] of path.entries()) {
      const parent = isAlias(node) ? node.resolve(document) : node;
      const pair = isMap(parent) ? parent.items.findLast(({ key }) => String(key) === step) : undefined;
      const onKey = (part === "key" && index === path.length - 1) || (isScalar(pair?.value) && !pair.value.source);
      const child = isSeq(parent) ? parent.items[Number(step)] : onKey ? pair?.key : pair?.value;
      if (!isNode(child)) break;
      node = child;
    }
    return node;
  }
}

/** Where a value was written. */
export class Position {
  readonly source: SourceFile;
  readonly #parent?: Position;
  readonly key?: Key;

  constructor(source: SourceFile, parent?: Position, key?: Key) {
    this.source = source;
    this.#parent = parent;
    this.key = key;
  }

  at(key: Key): Position {
    return new Position(this.source, this, key);
  }

  report(code: DiagnosticCode, message: string, part: "key" | "value" = "value"): undefined {
    this.source.report(code, message, this.#offset(part));
  }

  /** What to call the value in a message. */
  get label(): string {
    if (!this.#parent) return "The file";
    return typeof this.key === "string" ? `"${this.key}"` : `An item of ${this.#parent.label}`;
  }

  /** The scalar as it was typed: `1.40`, where its value is 1.4. */
  get spelling(): string | undefined {
    const node = this.source.find(this.#path, "value");
    return isScalar(node) ? node.source : undefined;
  }

  toString(): string {
    return `${this.source.path}:${this.source.position(this.#offset("value")).line}`;
  }

  get #path(): Key[] {
    return this.#parent ? [...this.#parent.#path, this.key as Key] : [];
  }

  #offset(part: "key" | "value"): number {
    return this.source.find(this.#path, part)?.range?.[0] ?? 0;
  }
}

/** A place whose faults nobody hears of, for what has been judged already. */
export function unreported(): Position {
  return new Position(new SourceFile("", "", []));
}

/** A symbol, so that it survives a spread and stays out of JSON. */
export const PLACE = Symbol("place");

export interface Placed {
  [PLACE]: Position;
}

export function placeOf(value: Placed, ...path: Key[]): Position {
  return path.reduce((place: Position, key) => place.at(key), value[PLACE]);
}
