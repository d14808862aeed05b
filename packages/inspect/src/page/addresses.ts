// The address says what is shown, so links, Back and bookmarks all work.

import { groupBy } from "#common/collections";
import { tried } from "#common/errors";
import type { Channel, RunSpan, Trace } from "../run/types.js";
import { allSpans, failureOrigin, run } from "./data.js";
import { findSelection, type Selection } from "./selections.js";

export type Route =
  | { view: "summary" | "traces" }
  | { view: "trace"; span: RunSpan }
  | { view: "channel"; channel: Channel }
  | { view: "spans"; selection: Selection }
  | { view: "missing"; message: string };

const spansById = groupBy(allSpans, ({ traceId, spanId }) => `${traceId}/${spanId}`);

/** More than one where an id is repeated. */
export function spansWithId({ traceId, spanId }: Pick<RunSpan, "traceId" | "spanId">): RunSpan[] {
  return spansById.get(`${traceId}/${spanId}`) ?? [];
}

/** Half of a surrogate pair cannot be encoded. */
export function address(...parts: (string | number)[]): string {
  return `#${parts.map((part) => encodeURIComponent(String(part).replace(/\p{Surrogate}/gu, "\uFFFD"))).join("/")}`;
}

export function spanAddress(span: RunSpan): string {
  const repeat = spansWithId(span).indexOf(span);
  return address("trace", span.traceId, span.spanId, ...(repeat > 0 ? [repeat + 1] : []));
}

export function openingSpan(trace: Trace): RunSpan {
  return failureOrigin(trace) ?? (trace.spans[0] as RunSpan);
}

export function routeOf(hash: string): Route {
  const [view = "", ...rest] = hash.slice(1).split("/").map(decode);
  const [id = "", spanId, repeat = "1"] = rest;
  const missing = (what: string): Route => ({ view: "missing", message: `This page has no ${what}.` });
  if (view === "" || view === "summary") return { view: "summary" };
  if (view === "traces") return { view };
  if (view === "channel") {
    const channel = run.channels.find((candidate) => candidate.id === id);
    return channel ? { view, channel } : missing(`channel ${id}`);
  }
  if (view === "trace") {
    const trace = findTrace(id);
    if (!trace) return missing(`trace ${id}`);
    const span = spanId ? spansWithId({ traceId: trace.id, spanId })[Number(repeat) - 1] : openingSpan(trace);
    return span ? { view, span } : missing(`span ${rest.slice(1).join("/")} in trace ${trace.id}`);
  }
  const selection = view === "spans" && findSelection(rest);
  return selection ? { view, selection } : missing(`place called ${decode(hash)}`);
}

/** By its id, or by first digits that no other has, as `tree` prints them. */
function findTrace(id: string): Trace | undefined {
  const matches = run.traces.filter((trace) => trace.id.startsWith(id.toLowerCase()));
  return run.traces.find((trace) => trace.id === id) ?? (id && matches.length === 1 ? matches[0] : undefined);
}

const decode = (part: string) => tried(() => decodeURIComponent(part)) ?? part;
