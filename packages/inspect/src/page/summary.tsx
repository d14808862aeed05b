import { useMemo } from "preact/hooks";
import { formatCount, plural } from "#common/text";
import { sumSpend } from "../run/spend.js";
import type { Channel, SubtreeSpend } from "../run/types.js";
import { address, spanAddress } from "./addresses.js";
import { allSpans, channelName, failureEvents, hasCost, hasFailure, joinFacts, run, shortId, spanAt } from "./data.js";
import { formatCost } from "./figures.js";
import { GroupTable, unpricedModels } from "./group-table.js";
import { Finding, Scroller, Section, useFirstFew } from "./pieces.js";
import { RANKINGS } from "./selections.js";
import { SpanRow } from "./span-list.js";

const RANKED = 5;
const FAILURES_LISTED = 8;

/** Answers, in turn: what failed, where the tokens went, what cost most, what was slow, and who talked. */
export function Summary() {
  const [channels, moreChannels] = useFirstFew("channels", run.channels);
  const spansByFinding = useMemo(
    () => new Map(allSpans.flatMap((span) => span.findings?.map((number) => [number, span] as const) ?? [])),
    [],
  );
  const unpriced = unpricedModels();
  const notes = [
    ...(unpriced.length > 0
      ? [
          `Cost is ${hasCost ? "a lower bound" : "unknown"}: there is no price for ${unpriced.join(", ")}. \`--prices\` takes your own.`,
        ]
      : []),
    ...run.caveats.map(({ message }) => message),
    run.content
      ? "This page holds prompts, replies and error text."
      : "Prompts, replies and error text are left out. `view --content` includes them.",
  ];
  return (
    <Scroller class="summary" label="Summary" name="summary">
      <Totals />
      <ul class="notes muted">
        {notes.map((note) => (
          <li key={note}>{note.split("`").map((text, at) => (at % 2 ? <code key={text}>{text}</code> : text))}</li>
        ))}
      </ul>
      <Ranking name="failures" length={FAILURES_LISTED} />
      <GroupTable by="agent" />
      <GroupTable by="model" />
      <GroupTable by="tool" />
      <div class="columns">
        <Ranking name="costliest" length={RANKED} />
        <Ranking name="slowest-calls" length={RANKED} />
        <Ranking name="slowest-tools" length={RANKED} />
      </div>
      <Section title="Conversations">
        {channels.map(channelItem)}
        {moreChannels}
      </Section>
      <Section title="Findings">
        {run.findings.map((finding, number) => {
          const span = spansByFinding.get(number);
          const target = span && finding.count === 1 ? spanAddress(span) : address("spans", "finding", number + 1);
          return (
            <Finding key={finding} finding={finding}>
              {span ? <a href={target}>{plural(finding.count, "span")}</a> : `×${formatCount(finding.count)}`}
            </Finding>
          );
        })}
        {run.findings.length === 0 && <p class="muted">None.</p>}
      </Section>
    </Scroller>
  );
}

function Totals() {
  const { tokens, cost, unpriced } = run.traces.reduce<SubtreeSpend>(sumSpend, {});
  const failedSpans = run.traces.reduce((sum, trace) => sum + trace.failedSpans, 0);
  const events = allSpans.reduce((sum, span) => sum + failureEvents(span).length, 0);
  const mayBeMore = run.groups.agent.some((group) => group.spansWithoutUsage > 0);
  const tokenCount = (count: number | undefined) =>
    count === undefined ? "unknown" : `${formatCount(count)}${mayBeMore ? "+" : ""}`;
  const card = (figure: string, name: string, failed = false) => (
    <div class={failed ? "card failure" : "card"}>
      <b>{figure}</b> <span>{name}</span>
    </div>
  );
  return (
    <div class="cards">
      {card(formatCount(run.traces.length), "traces")}
      {card(formatCount(allSpans.length), "spans")}
      {card(formatCount(failedSpans), "failed spans", failedSpans > 0)}
      {events > 0 && card(formatCount(events), "failure events", true)}
      {card(tokenCount(tokens?.input), "input tokens")}
      {card(tokenCount(tokens?.output), "output tokens")}
      {cost !== undefined &&
        card(formatCost(cost, unpriced || mayBeMore), unpriced || mayBeMore ? "cost, at least" : "cost")}
    </div>
  );
}

function Ranking({ name, length }: { name: keyof typeof RANKINGS; length: number }) {
  const { title, spans } = useMemo(RANKINGS[name], [name]);
  return (
    <Section title={title}>
      {spans.slice(0, length).map((span) => (
        <SpanRow key={span} span={span} />
      ))}
      {spans.length > length && (
        <a class="more" href={address("spans", name)}>
          Show all {formatCount(spans.length)}
        </a>
      )}
    </Section>
  );
}

function channelItem(channel: Channel) {
  const { id, span, messages } = channel;
  const senders = [...new Set(messages.map(({ from }) => shortId(from)))].join(", ");
  const places = [...(span ? [span] : []), ...messages.flatMap(({ envelope, turns }) => [envelope, ...turns])];
  return (
    <div key={id} class="item">
      {places.map(spanAt).some(hasFailure) && <b class="failed">✗ </b>}
      <a href={address("channel", id)}>{channelName(channel)}</a>{" "}
      <span class="muted">{joinFacts(plural(messages.length, "message"), senders && `from ${senders}`)}</span>
      {messages[0]?.text && <q class="opening">{messages[0].text}</q>}
    </div>
  );
}
