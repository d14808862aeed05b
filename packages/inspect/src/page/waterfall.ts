import type { RunSpan, Trace } from "../run/types.js";
import { spanDetails } from "./details.js";
import { along, el, withAttributes } from "./dom.js";
import { formatDuration, formatTime, formatTokens } from "./figures.js";
import { List } from "./list.js";
import { hasFindings, spanAddress } from "./places.js";

const DEEPEST_INDENT = 16;
/** Events closer than this fraction of the axis share a tick. */
const TICK_PLACES = 500;

/** Fills `main` with a trace's spans on a time axis, beside the details of one. */
export function showWaterfall(main: HTMLElement, trace: Trace, selected: number): List {
  const details = withAttributes(el("aside", "details"), { tabindex: 0, "aria-label": "Span details" });
  const select = (index: number) => {
    const span = trace.spans[index] as RunSpan;
    list.show(index);
    details.replaceChildren(el("div", "", ...spanDetails(span, trace.start)));
    history.replaceState(null, "", spanAddress(span));
  };
  const list = new List({
    label: "Spans",
    rowHeight: 28,
    count: trace.spans.length,
    row: (index) => spanRow(trace.spans[index] as RunSpan, trace),
    onSelect: select,
  });
  const facts = [formatTime(trace.start), formatDuration(trace.duration), trace.tokens && formatTokens(trace.tokens)];
  const heading = el(
    "header",
    "",
    el("h2", "", `Trace ${trace.id}`),
    el("div", "muted", facts.filter(Boolean).join(" · ")),
  );
  main.replaceChildren(el("div", "pane", heading, list.element), details);
  select(selected);
  return list;
}

function spanRow(span: RunSpan, trace: Trace): HTMLElement {
  const fraction = (micros: number) => Math.max(0, Math.min(1, micros / trace.duration || 0));
  const failed = span.failure !== undefined;
  const name = el(
    "span",
    "name",
    failed && el("b", "failed", "✗ "),
    hasFindings(span) && el("b", "flagged", "▲ "),
    span.name,
  );
  name.style.paddingLeft = `${Math.min(span.depth, DEEPEST_INDENT) * 14}px`;
  name.title = span.name;
  const bar = along(
    el("span", `bar ${failed ? "error" : span.role}`),
    fraction(span.start - trace.start),
    fraction(span.duration),
  );
  const tickPlaces = new Set(span.events.map(({ at }) => Math.round(fraction(at - trace.start) * TICK_PLACES)));
  const ticks = [...tickPlaces].map((place) => along(el("span", "tick"), place / TICK_PLACES));
  return el(
    "div",
    "span-row",
    name,
    el("span", "track", bar, ...ticks),
    el("span", "figure", formatDuration(span.duration)),
  );
}
