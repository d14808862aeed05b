import { render } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { formatCount, plural } from "#common/text";
import { type Route, routeOf } from "./addresses.js";
import { run, traceOf } from "./data.js";
import { wordsOf } from "./search.js";
import { Sequence } from "./sequence.js";
import { SpanList } from "./span-list.js";
import { Summary } from "./summary.js";
import { TraceList } from "./trace-list.js";
import { type Go, useVisit, VisitId } from "./visits.js";
import { Waterfall } from "./waterfall.js";

function Page() {
  const [visit, go] = useVisit();
  const route = useMemo(() => routeOf(visit.hash), [visit.hash]);
  const [query, setQuery] = useState("");
  useLayoutEffect(() => {
    // Moving through the traces with the keys previews each, and the keys stay with their list.
    const isPreview = visit.how === "replace";
    if (!isPreview) document.querySelector<HTMLElement>("main [tabindex]")?.focus({ preventScroll: true });
  }, [visit.id]);
  const tab = (view: string, name: string) => (
    <a href={`#${view}`} class={`tab-${view}`} aria-current={route.view === view ? "page" : undefined}>
      {name}
    </a>
  );
  return (
    <>
      <header class="top">
        <h1>{run.title}</h1>
        {tab("summary", "Summary")}
        {tab("traces", "Traces")}
      </header>
      {run.filters.length > 0 && (
        <p class="banner" role="note">
          <b>Filtered</b> by <code>{run.filters.join(" ")}</code>: {formatCount(run.traces.length)} of{" "}
          {plural(run.tracesInInput, "trace")}, each shown whole. All figures cover only these.
        </p>
      )}
      <div class={`panes showing-${route.view}`}>
        <TraceList shown={route.view === "trace" ? traceOf(route.span) : undefined} {...{ query, setQuery, go }} />
        <VisitId.Provider value={visit.id}>
          <main key={visit.id}>
            <View route={route} words={wordsOf(query)} go={go} />
          </main>
        </VisitId.Provider>
      </div>
    </>
  );
}

function View({ route, words, go }: { route: Route; words: string[]; go: Go }) {
  if (route.view === "trace") return <Waterfall span={route.span} words={words} go={go} />;
  if (route.view === "channel") return <Sequence channel={route.channel} go={go} />;
  if (route.view === "spans") return <SpanList selection={route.selection} go={go} />;
  if (route.view !== "missing") return <Summary />;
  return (
    <div class="summary" role="alert">
      <h2>Not found</h2>
      <p>
        {route.message} The link may be mistyped, or{" "}
        {run.filters.length > 0 ? "the filters may leave it out" : "for another run"}.
      </p>
      <a href="#summary">Go to the summary</a>
    </div>
  );
}

document.title = `${run.title} · Spanwright`;
render(<Page />, document.getElementById("page") as HTMLElement);
