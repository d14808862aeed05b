import { useMemo } from "preact/hooks";
import { plural } from "#common/text";
import type { RunSpan } from "../run/types.js";
import { spanAddress } from "./addresses.js";
import { eventText, failureEvents, joinFacts, shortId, sortedBy, spendFacts } from "./data.js";
import { formatDuration } from "./figures.js";
import { List } from "./list.js";
import { Finding, SortMenu } from "./pieces.js";
import type { Selection } from "./selections.js";
import { type Go, useRemembered } from "./visits.js";

const FAILURES_SHOWN = 3;

export function SpanList({ selection, go }: { selection: Selection; go: Go }) {
  const [order, setOrder] = useRemembered("order", selection.order);
  const [selected, setSelected] = useRemembered("selected", -1);
  const spans = useMemo(() => sortedBy(order, selection.spans), [order, selection]);
  const reorder = (key: typeof order) => {
    setOrder(key);
    setSelected(0);
  };
  return (
    <div class="pane">
      <header>
        <h2>{selection.title}</h2>
        {selection.finding && <Finding finding={selection.finding} />}
        <div class="controls">
          <span class="muted">{plural(spans.length, "span")}</span>
          <SortMenu order={order} onChange={reorder} />
        </div>
      </header>
      <List
        label="Selection"
        items={spans}
        selected={selected}
        typicalHeight={52}
        row={(span) => <SpanRow span={span} />}
        onSelect={setSelected}
        onOpen={(span) => go(spanAddress(span), "push")}
      />
    </div>
  );
}

/** A span away from its trace. */
export function SpanRow({ span }: { span: RunSpan }) {
  const { name, duration, groups, envelope, traceId, failure } = span;
  const agent = groups?.agent ?? envelope?.sender;
  const failures = [...(failure === undefined ? [] : [failure || "failed"]), ...failureEvents(span).map(eventText)];
  return (
    <div class="row">
      <a class="name" href={spanAddress(span)}>
        {name}
      </a>
      <span class="figure">{formatDuration(duration)}</span>
      {failures.slice(0, FAILURES_SHOWN).map((text) => (
        <span key={text} class="failed error-line">
          ✗ {text}
        </span>
      ))}
      <span class="facts">
        {joinFacts(
          failures.length > FAILURES_SHOWN && plural(failures.length - FAILURES_SHOWN, "more failure"),
          agent && shortId(agent),
          ...spendFacts(span),
          `trace ${traceId.slice(0, 8)}`,
        )}
      </span>
    </div>
  );
}
