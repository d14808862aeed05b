import type { RunSpan, Trace } from "../run/types.js";
import { el, link, withAttributes } from "./dom.js";
import { formatCount, formatDuration } from "./figures.js";
import { List } from "./list.js";
import { findSpan, hasFindings, run, spanAddress } from "./places.js";
import { showSequence } from "./sequence.js";
import { showSummary } from "./summary.js";
import { showWaterfall } from "./waterfall.js";

const main = el("main", "");
const search = withAttributes(document.createElement("input"), {
  type: "search",
  placeholder: "Search traces ( / )",
  "aria-label": "Search traces",
});
const onlyFailed = withAttributes(document.createElement("input"), { type: "checkbox" });
const matchCount = withAttributes(el("span", "muted"), { role: "status" });
const searchTexts = new Map<Trace, string>();
let listed: Trace[] = [];
let traceList: List | undefined;

function searchText(trace: Trace): string {
  const words = (span: RunSpan) => [
    span.name,
    span.spanId,
    span.failure,
    span.envelope?.sender,
    span.events.map(({ name }) => name),
    span.attributes?.map(([, value]) => value),
    span.messages?.map(({ text }) => text),
  ];
  if (!searchTexts.has(trace)) searchTexts.set(trace, [trace.id, trace.spans.map(words)].join().toLowerCase());
  return searchTexts.get(trace) as string;
}

function traceRow({ id, spans, duration, failedSpans }: Trace): HTMLElement {
  const { name, envelope } = spans[0] as RunSpan;
  const facts = [
    envelope ? `from ${envelope.sender}` : id.slice(0, 8),
    `${formatCount(spans.length)} span${spans.length === 1 ? "" : "s"}`,
    formatDuration(duration),
  ];
  const title = el(
    "div",
    "name",
    failedSpans > 0 && el("b", "failed", "✗ "),
    spans.some(hasFindings) && el("b", "flagged", "▲ "),
    name,
  );
  return el("div", "trace-row", title, el("div", "name muted", facts.join(" · ")));
}

function listTraces(): void {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = run.traces.filter(
    (trace) =>
      (!onlyFailed.checked || trace.failedSpans > 0) && words.every((word) => searchText(trace).includes(word)),
  );
  listed = matches;
  matchCount.textContent = `${formatCount(matches.length)} of ${formatCount(run.traces.length)}`;
  const address = (index: number) => spanAddress(matches[index]?.spans[0] as RunSpan);
  const list = new List({
    label: "Traces",
    rowHeight: 48,
    count: matches.length,
    row: (index) => traceRow(matches[index] as Trace),
    onSelect(index) {
      history.replaceState(null, "", address(index));
      showAddress();
    },
    onOpen(index) {
      history.pushState(null, "", address(index));
      showAddress()?.element.focus();
    },
  });
  traceList?.element.remove();
  traceList = list;
  nav.append(list.element);
}

/** The address says what is shown, so links, Back and bookmarks all work. */
function showAddress(): List | undefined {
  const [view, id = "", spanId] = location.hash.slice(1).split("/").map(decodeURIComponent);
  const [traceNumber = -1, spanNumber = 0] = (view === "trace" && findSpan(id, spanId)) || [];
  const trace = run.traces[traceNumber];
  const channel = view === "channel" ? run.channels.find((candidate) => candidate.id === id) : undefined;
  traceList?.show(trace ? listed.indexOf(trace) : -1);
  if (trace) return showWaterfall(main, trace, spanNumber);
  if (channel) return showSequence(main, channel);
  showSummary(main);
  return undefined;
}

const nav = el(
  "nav",
  "",
  el("h1", "", "Spanwright", link("#summary", "Summary")),
  search,
  el("div", "filters", el("label", "", onlyFailed, " Failed only"), matchCount),
);
document.title = `${run.title} · Spanwright`;
document.body.append(nav, main);
for (const control of [search, onlyFailed]) control.addEventListener("input", listTraces);
addEventListener("hashchange", () => showAddress()?.element.focus());
addEventListener("keydown", (event) => {
  const typing = event.target === search;
  if (typing ? event.key !== "ArrowDown" && event.key !== "Enter" : event.key !== "/") return;
  event.preventDefault();
  (typing ? traceList?.element : search)?.focus();
});
listTraces();
showAddress();
