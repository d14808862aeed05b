import { conventions as builtIn } from "#conventions/data";
import type { Followed, FollowRecordsOptions } from "#records/follow";
import { arrayKeys, parseKeepText } from "#shims/core";
import { createPricer } from "#traces";
import { sourceName } from "../run/traces.js";
import type { Trace } from "../run/types.js";
import { parseFilters } from "../table/filters.js";
import { loadTree, type TreeOptions } from "../tree.js";
import { type HeldTrace, HeldTraces } from "./held-traces.js";

export interface FollowOptions extends TreeOptions, Pick<FollowRecordsOptions, "signal" | "onNotice"> {}

/** The traces of growing inputs, some at a time, as they complete. When it is stopped, it gives the unfinished ones too. */
export async function* followTree(inputs: string[], options: FollowOptions = {}): AsyncGenerator<Trace[], void> {
  const { signal, onNotice, ...treeOptions } = options;
  // A mistake is reported now, and not when the first trace arrives.
  parseFilters(options);
  createPricer(options.prices);
  parseKeepText(options.keepText);
  const { followRecords, inputOf } = await import("#records/follow");

  async function* build(due: HeldTrace[]): AsyncGenerator<Trace[]> {
    if (due.length === 0) return;
    const spans = due.flatMap((trace) => [...trace.spans.values()]);
    const input = inputOf(
      spans.map(({ record }) => record),
      due.flatMap(({ logs }) => logs),
    );
    const { traces } = await loadTree(input, treeOptions);
    const remarks = new Map(due.map((trace) => [trace.id, remarkOn(trace)]));
    for (const trace of traces) trace.remark = remarks.get(trace.id);
    for (const span of traces.flatMap((trace) => trace.spans)) {
      const { path, line } = spans[Number(span.source.split(":")[1]) - 1] as Followed;
      span.source = sourceName(path, line);
      // A link's target is not missing for being among other traces than these.
      for (const link of span.links) link.target ??= `span ${link.spanId}`;
    }
    if (traces.length > 0) yield traces;
  }

  const held = new HeldTraces();
  const reading = { signal, onNotice, exact: true, arrayKeys: arrayKeys(options.conventions ?? builtIn) };
  // Time counts only once all that has been written is read, so that a slow reader does not take a trace for quiet.
  let caughtUpAt = performance.now();
  for await (const batch of followRecords(inputs, reading)) {
    if (batch.length === 0) caughtUpAt = performance.now();
    for (const located of batch) held.add(located, performance.now());
    yield* build(held.takeDue(caughtUpAt));
  }
  yield* build(held.takeDue(Number.POSITIVE_INFINITY));
}

function remarkOn({ awaited, wasShown }: HeldTrace): string | undefined {
  return (
    [wasShown && "again, as it has grown", awaited.size > 0 && "unfinished"].filter(Boolean).join("; ") || undefined
  );
}
