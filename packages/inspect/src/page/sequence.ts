import type { Channel, Message, RunSpan } from "../run/types.js";
import { along, type Child, el, link } from "./dom.js";
import { formatCount, formatDuration, formatTokens } from "./figures.js";
import { List } from "./list.js";
import { channelName, spanAddress, spanAt } from "./places.js";

/** One row of the diagram: a message, or else an event on the channel. */
interface Moment {
  at: number;
  span: RunSpan;
  message?: Message;
  event?: string;
  count: number;
}

/** Fills `main` with a channel as a sequence diagram between its agents. */
export function showSequence(main: HTMLElement, channel: Channel): List {
  const agents = [
    ...new Set(
      channel.messages.flatMap(({ from, to, turns }) => [from, ...to, ...turns.map((turn) => agentOf(spanAt(turn)))]),
    ),
  ];
  const lanes = new Map(agents.map((agent, at) => [agent, (at + 0.5) / agents.length]));
  const lane = (agent: string) => lanes.get(agent) as number;
  const moments = momentsOf(channel);
  const list = new List({
    label: "Messages",
    rowHeight: 56,
    count: moments.length,
    row(index) {
      const { message, span, event, count, at } = moments[index] as Moment;
      const lifelines = agents.map((agent) => along(el("span", "lifeline"), lane(agent)));
      const drawn = message
        ? messageShapes(message, span, agents, lane)
        : [el("span", "channel-event", `${event}${count > 1 ? ` ×${count}` : ""}`)];
      const time = el("span", "figure", `+${formatDuration(at - (moments[0] as Moment).at)}`);
      return el("div", "moment", time, el("span", "lanes", ...lifelines, ...drawn));
    },
    onSelect: () => {},
    onOpen: (index) => location.assign(spanAddress((moments[index] as Moment).span)),
  });
  const heading = el(
    "header",
    "",
    el("h2", "", channelName(channel)),
    el(
      "div",
      "muted",
      `${channel.id} · messages: ${formatCount(channel.messages.length)} · `,
      channel.span ? link(spanAddress(spanAt(channel.span)), "its span") : "its span is not here",
    ),
  );
  const names = el("div", "agents", ...agents.map((agent) => el("span", "", el("b", "", agent))));
  main.replaceChildren(el("div", "pane", heading, names, list.element));
  return list;
}

function agentOf({ agentName }: RunSpan): string {
  return agentName ?? "unknown";
}

function momentsOf({ messages, events, span: place }: Channel): Moment[] {
  const span = place && spanAt(place);
  const all: Moment[] = [
    ...(span ? events.map(({ name, at }) => ({ at, span, event: name, count: 1 })) : []),
    ...messages.map((message) => ({
      at: spanAt(message.envelope).start,
      span: spanAt(message.envelope),
      message,
      count: 1,
    })),
  ].sort((a, b) => a.at - b.at);
  const moments: Moment[] = [];
  for (const moment of all) {
    const last = moments.at(-1);
    if (moment.event !== undefined && last?.event === moment.event) last.count++;
    else moments.push(moment);
  }
  return moments;
}

function messageShapes(
  { from, to, turns }: Message,
  span: RunSpan,
  agents: string[],
  lane: (agent: string) => number,
): Child[] {
  const state = span.failure === undefined ? "" : "failed";
  const arrows = (to.length > 0 ? to : agents)
    .filter((agent) => agent !== from)
    .map((agent) => {
      const end = lane(agent);
      // A broadcast goes from lane to lane, since dashes drawn over each other look solid.
      const start = to.length > 0 ? lane(from) : end - Math.sign(end - lane(from)) / agents.length;
      const style = `arrow ${end > start ? "right" : "left"} ${to.length > 0 ? "" : "broadcast"} ${state}`;
      return along(el("span", style), Math.min(start, end), Math.abs(end - start));
    });
  const text = `${span.envelope?.eventType ?? ""} to ${to.join(", ") || "all"}${state && " ✗"}`;
  const label = along(el("span", `label ${lane(from) > 0.5 ? "left" : ""} ${state}`, text), lane(from));
  const boxes = turns.map(spanAt).map((turn) => {
    const facts = [
      formatDuration(turn.duration),
      turn.tokens && formatTokens(turn.tokens),
      turn.failure !== undefined && "✗ failed",
    ];
    return along(
      el("span", `turn ${turn.failure === undefined ? "" : "failed"}`, facts.filter(Boolean).join(" · ")),
      lane(agentOf(turn)),
    );
  });
  return [...arrows, along(el("span", `sender ${state}`), lane(from)), label, ...boxes];
}
