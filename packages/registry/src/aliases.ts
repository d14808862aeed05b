import { type Document, isAlias, isCollection, isNode, isPair } from "yaml";
import type { DiagnosticCode } from "./diagnostics.js";

const MAX_REPEATED_VALUES = 100_000;

interface AliasFault {
  code: DiagnosticCode;
  message: string;
  offset: number;
}

/** Finds the first alias that has no anchor, lies inside its own anchor, or takes the file past the limit. */
export function findAliasFault(document: Document): AliasFault | undefined {
  const sizes = new Map<string, number>();
  let repeated = 0;
  let fault: AliasFault | undefined;

  const measure = (node: unknown): number => {
    if (fault) return 0;
    if (isPair(node)) return measure(node.key) + measure(node.value);
    if (!isNode(node)) return 0;
    if (isAlias(node)) {
      const size = sizes.get(node.source);
      const offset = node.range?.[0] ?? 0;
      repeated += size ?? 0;
      if (size === undefined) {
        fault = {
          code: "syntax",
          offset,
          message: `No anchor "${node.source}" ends before this alias. Quote text that starts with *.`,
        };
      } else if (repeated > MAX_REPEATED_VALUES) {
        fault = {
          code: "limit",
          offset,
          message: `Aliases repeat more than ${MAX_REPEATED_VALUES} values. Use attribute groups instead.`,
        };
      }
      return size ?? 0;
    }
    if (node.anchor) sizes.delete(node.anchor);
    const size = (isCollection(node) ? node.items : []).reduce((sum: number, item) => sum + measure(item), 1);
    if (node.anchor) sizes.set(node.anchor, size);
    return size;
  };

  measure(document.contents);
  return fault;
}
