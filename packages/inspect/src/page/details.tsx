import { Fragment } from "preact";
import { formatCount, plural } from "#common/text";
import { spansBelow } from "../run/places.js";
import type { Fields, PageFinding, RunSpan, SpanEvent } from "../run/types.js";
import { address, spanAddress, spansWithId } from "./addresses.js";
import { Chat, Value } from "./chat.js";
import { eventText, failureEvents, placeOf, run, traceOf } from "./data.js";
import { formatCost, formatDuration, formatTime, formatTokens } from "./figures.js";
import { Finding, Scroller, Section } from "./pieces.js";

const FAILURES_AT_TOP = 5;

export function Details({ span }: { span: RunSpan }) {
  const { name, failure, links, events, findings = [], attributes = [], resource = [], channelId } = span;
  const namesakes = spansWithId(span);
  const next = namesakes[(namesakes.indexOf(span) + 1) % namesakes.length] as RunSpan;
  return (
    <Scroller class="details" label="Span details" name={spanAddress(span)}>
      <div key={spanAddress(span)}>
        <h3>{name}</h3>
        {failure !== undefined && <p class="failure">✗ Failed{failure && `: ${failure}`}</p>}
        {[...new Set(failureEvents(span).map(eventText))].slice(0, FAILURES_AT_TOP).map((text) => (
          <p key={text} class="failure">
            ✗ {text}
          </p>
        ))}
        <FieldList class="facts-list" fields={facts(span)} />
        <Section title="Links">
          {links.map((link) => (
            <Link key={link} link={link} />
          ))}
          {run.channels.some(({ id }) => id === channelId) && (
            <div class="item">
              <a href={address("channel", channelId as string)}>Show the channel's conversation</a>
            </div>
          )}
          {next !== span && (
            <div class="item">
              {namesakes.length} spans have this id: <a href={spanAddress(next)}>show the next</a>
            </div>
          )}
        </Section>
        <Chat span={span} />
        <Section title="Findings">
          {findings.map((number) => (
            <Finding key={number} finding={run.findings[number] as PageFinding}>
              <a href={address("spans", "finding", number + 1)}>{plural(run.findings[number]?.count ?? 0, "span")}</a>
            </Finding>
          ))}
        </Section>
        <Section title="Events">
          {events.map((event) => (
            <EventItem key={event} event={event} since={traceOf(span).start} />
          ))}
        </Section>
        <Section title="Attributes">{attributes.length > 0 && <FieldList fields={attributes} />}</Section>
        <Section title="Resource">{resource.length > 0 && <FieldList fields={resource} />}</Section>
      </div>
    </Scroller>
  );
}

function facts(span: RunSpan): Fields {
  const { type, kind, start, duration, tokens, cost, unpriced, repeated, remark, orphan, parentId } = span;
  const all = {
    type: `${type ?? "another library's span"}, ${kind.toLowerCase()}`,
    start: formatTime(start),
    duration: `${formatDuration(duration)}${remark ? `, ${remark}` : ""}`,
    tokens: tokens
      ? `${formatTokens(tokens)}${included(span)}`
      : repeated && `${formatTokens(repeated)}, counted on other spans`,
    "cache read": tokens?.cacheRead && `${formatCount(tokens.cacheRead)} of the input`,
    "cache write": tokens?.cacheWrite && `${formatCount(tokens.cacheWrite)} of the input`,
    reasoning: tokens?.reasoning && `${formatCount(tokens.reasoning)} of the output`,
    cost:
      cost !== undefined &&
      (unpriced ? `at least ${formatCost(cost)}, as some models have no price` : formatCost(cost)),
    "span id": span.spanId,
    source: span.source,
    parent: orphan && `${parentId}, which is not in the input`,
  };
  return Object.entries(all).filter((field): field is [string, string] => typeof field[1] === "string");
}

/** Says whose spend a span's tokens include. */
function included(span: RunSpan): string {
  const spenders = spansBelow(run.traces, placeOf(span)).filter(({ tokens }) => tokens);
  if (spenders.length === 0) return "";
  const own = span.groups?.agent;
  const others = new Set(spenders.map(({ groups }) => groups?.agent).filter((agent) => agent && agent !== own));
  const agents = own === undefined ? "agent" : "sub-agent";
  const names = others.size > 0 ? ` and the ${agents}${others.size > 1 ? "s" : ""} ${[...others].join(", ")}` : "";
  return `, including the spans below it${names}`;
}

function Link({ link }: { link: RunSpan["links"][number] }) {
  const [span] = spansWithId(link);
  const absent = link.target ? `${link.target} (filtered out)` : `span ${link.spanId} (not in the input)`;
  return (
    <div class="item">
      {link.name}: {span ? <a href={spanAddress(span)}>{span.name}</a> : absent}
    </div>
  );
}

function EventItem({ event: { name, at, fields, failure }, since }: { event: SpanEvent; since: number }) {
  return (
    <div class="item">
      {failure === undefined ? <b>{name}</b> : <b class="failed">✗ {name}</b>}
      <span class="muted"> at {formatDuration(at - since)}</span>
      <FieldList fields={fields} />
    </div>
  );
}

/** A value longer than this goes under its key, where it has the whole width. */
const SHORT_VALUE = 44;

function FieldList({ fields, class: style }: { fields: Fields; class?: string }) {
  return (
    <dl class={style}>
      {fields.map(([key, text]) => (
        <Fragment key={key}>
          <dt>{key}</dt>
          {text === null ? (
            <dd class="muted">left out</dd>
          ) : (
            <dd class={text.length > SHORT_VALUE ? "long" : undefined}>
              <Value text={text} />
            </dd>
          )}
        </Fragment>
      ))}
    </dl>
  );
}
