import { plural } from "#common/text";
import type { RunSpan, Trace } from "../run/types.js";
import { spanAddress } from "./addresses.js";
import { joinFacts, placeOf, spendFacts, traceOf } from "./data.js";
import { Details } from "./details.js";
import { formatDuration, formatTime, scaleMarks } from "./figures.js";
import { List } from "./list.js";
import { Marks, percent } from "./pieces.js";
import { spanMatches } from "./search.js";
import type { Go } from "./visits.js";

const MOST_SCALE_STEPS = 5;
/** Events closer than this fraction of the axis share a tick. */
const TICK_PLACES = 500;

/** A trace's spans on a time axis, beside the details of one. */
export function Waterfall({ span, words, go }: { span: RunSpan; words: string[]; go: Go }) {
  const trace = traceOf(span);
  const { id, spans, start, duration } = trace;
  const marks = scaleMarks(duration, MOST_SCALE_STEPS);
  const scale = (
    <div class="span-row">
      <span class="scale">
        {marks.map((micros) => (
          <span key={micros} style={{ left: percent(micros / duration) }}>
            {micros === 0 ? "0" : formatDuration(micros)}
          </span>
        ))}
      </span>
    </div>
  );
  return (
    <>
      <div class="pane" style={{ "--scale-step": percent((marks[1] ?? 1) / (duration || 1)) }}>
        <header>
          <h2>
            Trace <code>{id}</code>
          </h2>
          <div class="muted">
            {joinFacts(formatTime(start), formatDuration(duration), plural(spans.length, "span"), ...spendFacts(trace))}
          </div>
        </header>
        <List
          label="Spans"
          items={spans}
          selected={placeOf(span)[1]}
          typicalHeight={28}
          heading={scale}
          row={(item) => <Bar span={item} trace={trace} isMatch={spanMatches(item, words)} />}
          onSelect={(index) => go(spanAddress(spans[index] as RunSpan), "amend")}
        />
      </div>
      <Details span={span} />
    </>
  );
}

function Bar({ span, trace, isMatch }: { span: RunSpan; trace: Trace; isMatch: boolean }) {
  const fraction = (time: number) => (time - trace.start) / trace.duration;
  const ticks = new Map<number, boolean>();
  for (const { at, failure } of span.events) {
    const place = Math.round(fraction(at) * TICK_PLACES) / TICK_PLACES;
    ticks.set(place, ticks.get(place) || failure !== undefined);
  }
  const extent = { left: percent(fraction(span.start)), width: percent(span.duration / trace.duration) };
  return (
    <div class="span-row">
      <span class="name" style={{ "--depth": span.depth }}>
        <Marks spans={[span]} />
        {isMatch ? <mark>{span.name}</mark> : span.name}
      </span>
      <span class="track">
        <span class={`bar ${span.failure === undefined ? span.role : "error"}`} style={extent} />
        {[...ticks].map(([place, failed]) => (
          <span key={place} class={failed ? "tick error" : "tick"} style={{ left: percent(place) }} />
        ))}
      </span>
      <span class="figure">{formatDuration(span.duration)}</span>
    </div>
  );
}
