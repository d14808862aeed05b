// A hub knows agents by id, and their turns know them by name. An agent's lifetime span holds both, but is lost in a crash.
import { append, groupBy } from "#common";
import { spanIn } from "./places.js";
import type { Channel, Message, RunSpan, Trace } from "./types.js";

type Names = ReadonlyMap<string, string>;
type Clue = [id: string, name: string];

/** Adds the names that the conversations give away. An id whose clues disagree stays unnamed. */
export function inferNames(traces: Trace[], channels: Channel[], known: Names): Names {
  const clues = new Map<string, string[]>();
  const hasKnownId = createKnownTest(traces, known);
  for (const channel of channels) {
    for (const [id, name] of cluesIn(traces, channel, known, hasKnownId)) append(clues, id, name);
  }
  const agreed = [...clues].flatMap(([id, names]): Clue[] => {
    const name = sole(names);
    return name === undefined ? [] : [[id, name]];
  });
  return new Map([...agreed, ...known]);
}

/** Whether a turn's agent has a known id. One that registers again after a crash has the same name, and a new id. */
function createKnownTest(traces: Trace[], known: Names): (turn: RunSpan) => boolean {
  const names = new Set<string | undefined>(known.values());
  const spans = traces.flatMap((trace) => trace.spans.filter(({ role }) => role === "lifetime"));
  const lifetimes = groupBy(spans, ({ agentName }) => agentName);
  return ({ agentName, start: at }) =>
    lifetimes.get(agentName)?.some(({ start, duration }) => start <= at && at <= start + duration) ??
    names.has(agentName);
}

/** Where a message caused the turns of one agent, that agent is its only recipient, or the only one to reply. */
function* cluesIn(
  traces: Trace[],
  { messages }: Channel,
  known: Names,
  hasKnownId: (turn: RunSpan) => boolean,
): Generator<Clue> {
  const envelopeOf = ({ envelope }: Message) => spanIn(traces, envelope).envelope;
  const repliers = new Map<string, string[]>();
  for (const message of messages) {
    const causeId = envelopeOf(message)?.causeId;
    if (causeId !== undefined) append(repliers, causeId, message.from);
  }
  for (const message of messages) {
    const turns = message.turns.map((turn) => spanIn(traces, turn)).filter((turn) => !hasKnownId(turn));
    // A failed turn sends no reply, so a reply to the same message is another agent's.
    const takers = message.to.length === 1 ? turns : turns.filter(({ failure }) => failure === undefined);
    const candidates = message.to.length === 1 ? message.to : (repliers.get(envelopeOf(message)?.id ?? "") ?? []);
    const id = sole(candidates.filter((candidate) => !known.has(candidate) && candidate !== message.from));
    const name = sole(takers.flatMap(({ agentName }) => agentName ?? []));
    if (id !== undefined && name !== undefined) yield [id, name];
  }
}

function sole(texts: string[]): string | undefined {
  return new Set(texts).size === 1 ? texts[0] : undefined;
}

/** A span about an agent has the id as the last word of its name. */
function spanNameWith(names: Names, spanName: string): string {
  return spanName.replace(/(?<= )\S+$/, (id) => names.get(id) ?? id);
}

/** Puts names in the place of ids. */
export function applyNames(traces: Trace[], channels: Channel[], names: Names): void {
  if (names.size === 0) return;
  const name = (id: string) => names.get(id) ?? id;
  const rename = (span: RunSpan) => {
    const { envelope, events, links } = span;
    span.name = spanNameWith(names, span.name);
    if (envelope)
      Object.assign(envelope, {
        sender: envelope.sender && name(envelope.sender),
        audience: envelope.audience?.map(name),
      });
    for (const link of links) link.target &&= spanNameWith(names, link.target);
    for (const event of events) {
      event.agents &&= event.agents.map(name);
      for (const field of event.fields) field[1] &&= field[1].replace(/[^"[\],]+/g, name);
    }
  };
  for (const { spans } of traces) spans.forEach(rename);
  for (const message of channels.flatMap(({ messages }) => messages)) {
    message.from = name(message.from);
    message.to = message.to.map(name);
  }
}
