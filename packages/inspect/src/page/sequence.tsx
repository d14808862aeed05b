import { useMemo } from "preact/hooks";
import { plural } from "#common/text";
import type { Channel, Message, RunSpan } from "../run/types.js";
import { spanAddress } from "./addresses.js";
import { channelName, eventText, joinFacts, run, shortId, spanAt, spendFacts } from "./data.js";
import { formatDuration } from "./figures.js";
import { List } from "./list.js";
import { percent } from "./pieces.js";
import { type Go, useRemembered } from "./visits.js";

/** One row of the diagram: a message, or else an event on the channel. */
interface Moment {
  at: number;
  span: RunSpan;
  message?: Message;
  event?: { text: string; failed: boolean; count: number };
}

/** A channel as a sequence diagram between its agents. */
export function Sequence({ channel, go }: { channel: Channel; go: Go }) {
  const [selected, setSelected] = useRemembered("selected", -1);
  const moments = useMemo(() => momentsOf(channel), [channel]);
  const agents = useMemo(() => agentsOf(channel), [channel]);
  const names = (
    <div class="moment">
      <div class="lanes agents">
        {agents.map((agent) => (
          <b key={agent} title={agent}>
            {shortId(agent)}
          </b>
        ))}
      </div>
    </div>
  );
  const row = ({ at, span, message, event }: Moment) => (
    <div class="moment">
      <span class="figure">+{formatDuration(at - (moments[0] as Moment).at)}</span>
      <div class="lanes lifelines">
        {message && <Exchange message={message} span={span} agents={agents} />}
        {event && (
          <span class={event.failed ? "channel-event failure" : "channel-event"}>
            {event.failed && "✗ "}
            {event.text}
            {event.count > 1 && ` ×${event.count}`}
          </span>
        )}
      </div>
    </div>
  );
  return (
    <div class="pane" style={{ "--lanes": Math.max(1, agents.length) }}>
      <header>
        <h2>{channelName(channel)}</h2>
        <div class="muted">
          {joinFacts(channel.id, plural(channel.messages.length, "message"))} ·{" "}
          {channel.span ? <a href={spanAddress(spanAt(channel.span))}>its span</a> : "its span is not here"}
          {!run.content && " · what was said is left out"}
        </div>
      </header>
      <List
        label="Messages"
        items={moments}
        selected={selected}
        typicalHeight={76}
        heading={names}
        row={row}
        onSelect={setSelected}
        onOpen={({ span }) => go(spanAddress(span), "push")}
      />
    </div>
  );
}

const agentOf = ({ agentName }: RunSpan) => agentName ?? "unknown";

function agentsOf({ messages, events }: Channel): string[] {
  const inMessages = messages.flatMap(({ from, to, turns }) => [from, ...to, ...turns.map(spanAt).map(agentOf)]);
  return [...new Set([...inMessages, ...events.flatMap(({ agents = [] }) => agents)])];
}

function momentsOf({ messages, events, span }: Channel): Moment[] {
  const all: Moment[] = [
    ...events.flatMap((event) => {
      const failed = event.failure !== undefined;
      const reason = event.fields.find(([key]) => key === "reason")?.[1] ?? undefined;
      const text = joinFacts(eventText(event), reason);
      return span ? { at: event.at, span: spanAt(span), event: { text, failed, count: 1 } } : [];
    }),
    ...messages.map((message) => ({ at: spanAt(message.envelope).start, span: spanAt(message.envelope), message })),
  ];
  const moments: Moment[] = [];
  for (const moment of all.sort((a, b) => a.at - b.at)) {
    const last = moments.at(-1)?.event;
    if (last && last.text === moment.event?.text) last.count++;
    else moments.push(moment);
  }
  return moments;
}

/** A message's words, its arrows, and under them the turns that it caused. */
function Exchange({ message, span, agents }: { message: Message; span: RunSpan; agents: string[] }) {
  const { from, to, text } = message;
  const turns = message.turns.map(spanAt);
  const sender = agents.indexOf(from);
  const centre = (lane: number) => (lane + 0.5) / agents.length;
  const isBroadcast = to.length === 0;
  const recipients = (isBroadcast ? agents : to)
    .map((agent) => agents.indexOf(agent))
    .filter((lane) => lane !== sender);
  const arrow = (lane: number) => {
    // A broadcast goes from lane to lane, since dashes drawn over each other look solid.
    const start = isBroadcast ? lane - Math.sign(lane - sender) : sender;
    const style = {
      left: percent(centre(Math.min(start, lane))),
      width: percent(Math.abs(lane - start) / agents.length),
    };
    return <span key={lane} class={`arrow ${lane > start ? "right" : "left"}`} style={style} />;
  };
  const isOnRight = centre(sender) > 0.5;
  const margin = percent(isOnRight ? 1 - centre(sender) : centre(sender));
  const route = `${shortId(from)} → ${to.map(shortId).join(", ") || "all"}`;
  return (
    <>
      <div class={isOnRight ? "label from-right" : "label"} style={{ "--margin": margin }}>
        <span>
          <span class="muted">{joinFacts(route, !text && span.envelope?.eventType)}</span> {text && <q>{text}</q>}
          {span.failure !== undefined && <b class="failed"> ✗ {span.failure || "failed"}</b>}
        </span>
      </div>
      <div class={`arrows ${isBroadcast ? "broadcast" : ""} ${span.failure === undefined ? "" : "failed"}`}>
        {recipients.map(arrow)}
        <span class="sender" style={{ left: percent(centre(sender)) }} />
      </div>
      {[...new Set(turns.map(agentOf))].map((agent) => (
        <div key={agent} class="turns" style={{ gridColumn: agents.indexOf(agent) + 1 }}>
          {turns.filter((turn) => agentOf(turn) === agent).map(turnBox)}
        </div>
      ))}
    </>
  );
}

function turnBox(turn: RunSpan) {
  const failed = turn.failure !== undefined;
  const error = failed && `✗ ${turn.failure?.split(": ")[0] || "failed"}`;
  return (
    <a key={turn} class={failed ? "turn-box failure" : "turn-box"} href={spanAddress(turn)} title={turn.name}>
      {[error, formatDuration(turn.duration), ...spendFacts(turn)].filter(Boolean).map((fact) => (
        <span key={fact}>{fact} </span>
      ))}
    </a>
  );
}
