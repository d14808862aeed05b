const NAMES = ["alice", "bob", "triage", "billing", "research", "writer", "reviewer"];

/** What Python AG2's hub mirrors: agents register, talk on a channel, and leave. Spans come in the order of their ends. */
export function* hubSessions(maker, total) {
  for (let left = total; left > 0; ) {
    const size = Math.min(left, maker.chance(0.6) ? 5 : maker.between(8, 60));
    yield* session(maker, size);
    left -= size;
  }
}

function* session(maker, size) {
  const lifetimes = NAMES.slice(maker.between(0, 5))
    .slice(0, Math.min(size, 2))
    .map((name) =>
      maker.start(`agent.lifetime ${name}`, {
        "ag2.agent.id": maker.hex(32),
        "ag2.span.type": "agent_lifetime",
        "gen_ai.agent.name": name,
      }),
    );
  if (size > lifetimes.length) yield* channel(maker, lifetimes, size - lifetimes.length - 1);
  for (const lifetime of lifetimes) {
    maker.event(lifetime, "unregistered", { name: lifetime.attributes["gen_ai.agent.name"] });
    yield maker.end(lifetime);
  }
}

function* channel(maker, lifetimes, members) {
  const agents = lifetimes.map(({ attributes }) => attributes["ag2.agent.id"]);
  const type = members <= 2 ? "consulting" : maker.pick(["conversation", "discussion", "workflow"]);
  const inChannel = { "ag2.network.channel_id": maker.hex(32) };
  const span = maker.start(`network.channel ${type}`, {
    ...inChannel,
    "ag2.network.creator_id": agents[0],
    "ag2.network.manifest_type": type,
    "ag2.span.type": "channel",
  });
  maker.event(span, "opened");
  const link = () => ({
    attributes: { "ag2.link.kind": "in_channel" },
    span_id: span.span_id,
    trace_id: span.trace_id,
  });

  let answered;
  for (let turn = 0; turn < members; turn++) {
    const isTask = turn > 1 && maker.chance(0.05);
    const member = isTask
      ? task(maker, agents[0])
      : envelope(maker, agents[turn % 2], agents[1 - (turn % 2)], answered);
    Object.assign(member.attributes, inChannel);
    member.links.push(link());
    answered = member.attributes["ag2.network.envelope_id"] ?? answered;
    yield maker.end(member);
    maker.tick(200_000);
  }
  maker.event(span, "closed", { reason: "consulting_complete" });
  yield maker.end(span);
}

function envelope(maker, sender, recipient, answered) {
  const attributes = {
    ...(maker.chance(0.15) && { "ag2.network.audience": [recipient] }),
    ...(answered && { "ag2.network.causation_id": answered }),
    "ag2.network.envelope_id": maker.hex(32),
    "ag2.network.event_type": "ag2.msg.text",
    "ag2.network.sender_id": sender,
    "ag2.span.type": "envelope",
  };
  return maker.start("network.envelope ag2.msg.text", attributes, undefined, "PRODUCER");
}

function task(maker, owner) {
  const span = maker.start("network.task research", {
    "ag2.network.capability": "research",
    "ag2.network.outcome": "completed",
    "ag2.network.owner_id": owner,
    "ag2.network.task_id": maker.hex(32),
    "ag2.span.type": "task",
  });
  return { ...span, status: "OK" };
}
