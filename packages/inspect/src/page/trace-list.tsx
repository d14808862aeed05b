import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatCount, plural } from "#common/text";
import type { RunSpan, Trace } from "../run/types.js";
import { openingSpan, spanAddress } from "./addresses.js";
import { hasFailure, joinFacts, run, type SortKey, shortId, sortedBy, spendFacts } from "./data.js";
import { formatDuration } from "./figures.js";
import { List } from "./list.js";
import { Marks, SortMenu } from "./pieces.js";
import { spanMatches, traceMatches, wordsOf } from "./search.js";
import { type Go, VisitId } from "./visits.js";

interface TraceListProps {
  shown: Trace | undefined;
  query: string;
  setQuery(query: string): void;
  go: Go;
}

export function TraceList({ shown, query, setQuery, go }: TraceListProps) {
  const [order, setOrder] = useState<SortKey>("time");
  const [onlyFailed, setOnlyFailed] = useState(false);
  const [cursor, setCursor] = useState<Trace>();
  const nav = useRef<HTMLElement>(null);
  const search = useRef<HTMLInputElement>(null);
  const words = wordsOf(query);
  const sorted = useMemo(() => sortedBy(order, run.traces), [order]);
  const traces = useMemo(
    () => sorted.filter((trace) => (!onlyFailed || trace.spans.some(hasFailure)) && traceMatches(trace, words)),
    [sorted, onlyFailed, query],
  );
  // Each choice of traces is a list of its own, which starts at its top.
  const choice = `${order} ${onlyFailed} ${query}`;
  useLayoutEffect(() => setCursor(undefined), [choice]);
  useLayoutEffect(() => setCursor((earlier) => shown ?? earlier), [shown]);

  useLayoutEffect(() => {
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === search.current) return;
      event.preventDefault();
      // A narrow window shows the list in place of the rest.
      if (!search.current?.checkVisibility()) go("#traces", "push");
      requestAnimationFrame(() => search.current?.focus());
      search.current?.focus();
    });
  }, []);
  const toList = (event: KeyboardEvent) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    nav.current?.querySelector<HTMLElement>(".list")?.focus();
  };

  const addressOf = (trace: Trace) => {
    const opening = openingSpan(trace);
    return spanAddress([opening, ...trace.spans].find((span) => spanMatches(span, words)) ?? opening);
  };
  const preview = (trace: Trace) => {
    if (document.querySelector("main")?.checkVisibility()) go(addressOf(trace), "replace");
  };
  return (
    <nav ref={nav}>
      <div class="controls">
        <input
          ref={search}
          type="search"
          placeholder="Search traces ( / )"
          aria-label="Search traces"
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          onKeyDown={toList}
        />
        <SortMenu order={order} onChange={setOrder} />
        <label>
          <input type="checkbox" checked={onlyFailed} onChange={() => setOnlyFailed(!onlyFailed)} /> Failed only
        </label>
        <span class="muted" role="status">
          {formatCount(traces.length)} of {plural(run.traces.length, "trace")}
        </span>
      </div>
      <VisitId.Provider value={`traces ${choice}`}>
        <List
          key={choice}
          label="Traces"
          items={traces}
          selected={cursor ? traces.indexOf(cursor) : -1}
          typicalHeight={52}
          row={(trace) => <TraceRow trace={trace} />}
          onSelect={(index) => setCursor(traces[index])}
          onMove={preview}
          onOpen={(trace) => go(addressOf(trace), "push")}
        />
      </VisitId.Provider>
    </nav>
  );
}

function TraceRow({ trace }: { trace: Trace }) {
  const { name, envelope } = trace.spans[0] as RunSpan;
  const origin = envelope?.sender ? `from ${shortId(envelope.sender)}` : trace.id.slice(0, 8);
  return (
    <div class="row">
      <span class="name">
        <Marks spans={trace.spans} />
        {name}
      </span>
      <span class="figure">{formatDuration(trace.duration)}</span>
      <span class="facts">{joinFacts(origin, plural(trace.spans.length, "span"))}</span>
      {trace.tokens && <span class="facts">{joinFacts(...spendFacts(trace))}</span>}
    </div>
  );
}
