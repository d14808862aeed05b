import { type Document, isAlias, isCollection, isNode, isPair, type Node } from "yaml";
import type { DiagnosticCode } from "./diagnostics.js";

const MAX_REPEATED_VALUES = 100_000;
const MAX_DEPTH = 64;
export const TOO_DEEP = `Values are nested more than ${MAX_DEPTH} deep. Flatten them.`;

interface Excess {
  code: DiagnosticCode;
  message: string;
  offset: number;
}

/** How many values a node stands for with its aliases expanded, and how deep they go. */
interface Extent {
  size: number;
  height: number;
}

const LEAF: Extent = { size: 1, height: 0 };

/** Finds the first node that takes a file past a limit, or an alias that cannot be expanded. */
export function findExcess(document: Document): Excess | undefined {
  const anchors = new Map<string, Extent>();
  let repeated = 0;
  let excess: Excess | undefined;
  const refuse = (node: Node, code: DiagnosticCode, message: string) => {
    excess ??= { code, message, offset: node.range?.[0] ?? 0 };
    return LEAF;
  };

  const measure = (node: unknown, depth: number): Extent => {
    if (excess || !isNode(node)) return LEAF;
    if (isAlias(node)) {
      const extent = anchors.get(node.source);
      if (!extent)
        return refuse(
          node,
          "syntax",
          `No anchor "${node.source}" ends before this alias. Quote text that starts with *.`,
        );
      repeated += extent.size;
      if (depth + extent.height > MAX_DEPTH) return refuse(node, "limit", TOO_DEEP);
      if (repeated <= MAX_REPEATED_VALUES) return extent;
      return refuse(
        node,
        "limit",
        `Aliases repeat more than ${MAX_REPEATED_VALUES} values. Use attribute groups instead.`,
      );
    }
    if (depth > MAX_DEPTH) return refuse(node, "limit", TOO_DEEP);
    if (node.anchor) anchors.delete(node.anchor);
    const extent = isCollection(node) ? measureItems(node.items, depth + 1) : LEAF;
    if (node.anchor) anchors.set(node.anchor, extent);
    return extent;
  };

  const measureItems = (items: unknown[], depth: number): Extent => {
    const extent = { ...LEAF };
    for (const item of items) {
      for (const child of isPair(item) ? [item.key, item.value] : [item]) {
        const { size, height } = measure(child, depth);
        extent.size += size;
        extent.height = Math.max(extent.height, height + 1);
      }
    }
    return extent;
  };

  measure(document.contents, 0);
  return excess;
}
