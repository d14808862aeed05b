import {
  agent,
  at,
  CONVERSATION,
  channel,
  chat,
  envelope,
  http,
  INPUT,
  lifetime,
  link,
  OTHER_TRACE,
  OUTPUT,
  PROVIDER,
  ruleSet,
  stamp,
  TRACE,
  task,
  tool,
  workflow,
} from "./fixtures.js";

const RESPONSE = "gen_ai.response.id";
const CALL = "gen_ai.tool.call.id";
const REMOTE = 0x301;
const LOCAL = 0x101;

const under = (parent, n, fields) => ({ parent, n, ...fields });
const elsewhere = { resource: { "service.name": "billing" } };
const later = { start: at(2000), end: at(3000) };
const fromPython = { resource: undefined };
const oldChat = (fields) => chat({ [PROVIDER]: undefined, "gen_ai.system": "openai" }, fields);
const expecting = (expect, input) => ({ input, options: { expect } });
const turnSpending = (reported, spent, fields) => [
  agent({ [INPUT]: reported, [OUTPUT]: 0 }, fields),
  chat({ [INPUT]: spent, [OUTPUT]: 0 }, under(1, 2, fields)),
];
const withTotal = (total) =>
  chat({ [INPUT]: 10, [OUTPUT]: 5, "gen_ai.usage.reasoning.output_tokens": 4, "llm.usage.total_tokens": total });
const embeddings = (fields) =>
  chat(
    { "gen_ai.operation.name": "embeddings", "gen_ai.request.model": "e", [INPUT]: 8 },
    { name: "embeddings e", ...fields },
  );

export const RELATION_CASES = {
  "duplicate-id": {
    fails: { "two spans": [chat(), tool()], "one line twice": [chat(), chat()] },
    legal: { "in two traces": [chat(), chat({}, { trace_id: OTHER_TRACE })] },
  },
  "parent-cycle": {
    fails: {
      "of one": agent({}, under(1, 1)),
      "of three, with a child": [
        chat({}, under(1, 4)),
        agent({}, under(3, 1)),
        http({}, under(1, 2)),
        tool({}, under(2, 3)),
      ],
    },
    legal: { "a chain": [agent(), tool({}, under(1, 2)), agent({}, under(2, 3))] },
  },
  "missing-parent": {
    fails: {
      local: chat({}, under(9, 1, { flags: LOCAL })),
      "in another trace": [agent({}, { trace_id: OTHER_TRACE }), chat({}, under(1, 2))],
      "of an envelope, in Python's mirror": envelope({}, under(9, 1, fromPython)),
      "a lifetime, in Python's mirror": ruleSet({}, under(9, 1, fromPython)),
    },
    legal: {
      remote: agent({}, under(9, 1, { flags: REMOTE })),
      "of a server span without flags": http({}, under(9, 1, { kind: "SERVER" })),
      "a tool, in Python's mirror": task({}, under(9, 1, fromPython)),
    },
  },
  "multiple-roots": {
    fails: { "two in a trace": [agent(), chat({}, { n: 2 })] },
    legal: { "one beside a remote parent": [agent(), agent({}, under(9, 2, { flags: REMOTE }))] },
  },
  "wrong-parent": {
    fails: {
      "AG2's tool under its model call": [
        chat({ "ag2.span.type": "llm" }),
        tool({ "ag2.span.type": "tool" }, under(1, 2)),
      ],
      "AG2's turn under a task": [task(), agent({ "ag2.span.type": "agent" }, under(1, 2))],
      "an envelope under a turn": [agent(), envelope({}, under(1, 2))],
      "an agent's event under a turn": [agent(), http({}, under(1, 2)), ruleSet({}, under(2, 3))],
      "an agent's event as a root": ruleSet(),
    },
    legal: {
      "another library's tool under its model call": [chat(), tool({}, under(1, 2))],
      "another library's span between": [lifetime(), http({}, under(1, 2)), ruleSet({}, under(2, 3))],
    },
  },
  "starts-before-parent": {
    fails: {
      "in one process": [agent(), chat({}, under(1, 2, { start: at(-20) }))],
      "beyond any skew": [agent(), chat({}, under(1, 2, { start: at(-600_000), ...elsewhere }))],
    },
    legal: {
      "by clock skew": [agent(), chat({}, under(1, 2, { start: at(-2000), ...elsewhere }))],
      "by the clock's grain": [agent(), chat({}, under(1, 2, { start: at(-0.9) }))],
      "outlasting it": [agent(), chat({}, under(1, 2, later))],
    },
  },
  "dangling-link": {
    fails: {
      "to a channel": envelope({}, { links: [link("in_channel", 9)], ...fromPython }),
      "from any span": http({}, { links: [link(undefined, 9)] }),
    },
    legal: {
      "to a turn, in Python's mirror": envelope({}, { links: [link("triggered_by", 9)], ...fromPython }),
      remote: http({}, { links: [{ ...link(undefined, 9), flags: REMOTE }] }),
    },
  },
  "wrong-link-target": {
    fails: {
      "no span": envelope({}, { links: [link("in_channel", 0)] }),
      "a lifetime for a channel": [
        envelope({}, { links: [link("in_channel", 2)] }),
        lifetime({}, { n: 2, trace_id: OTHER_TRACE }),
      ],
      itself: http({}, { links: [link(undefined, 1, TRACE)] }),
    },
    legal: {
      "a refinement": [
        envelope({}, { links: [link("written_by", 2)] }),
        agent({ "ag2.span.type": "agent" }, { n: 2, trace_id: OTHER_TRACE }),
      ],
    },
  },
  "link-mismatch": {
    fails: {
      "another channel": [
        envelope({}, { links: [link("in_channel", 2)] }),
        channel({ "ag2.network.channel_id": "c2" }, { n: 2 }),
      ],
    },
    legal: {
      "its channel": [envelope({}, { links: [link("in_channel", 2)] }), channel({}, { n: 2 })],
      "a task that names none": [task({}, { links: [link("in_channel", 2)] }), channel({}, { n: 2 })],
    },
  },
  "rollup-below-children": {
    fails: {
      "an agent": [
        agent({ [INPUT]: 29 }),
        chat({ [INPUT]: 10 }, under(1, 2)),
        http({}, under(1, 3)),
        chat({ [INPUT]: 20 }, under(3, 4)),
      ],
      "a workflow whose agent states none": [
        workflow({ [INPUT]: 5 }),
        agent({}, under(1, 2)),
        chat({ [INPUT]: 10 }, under(2, 3)),
      ],
      "a zero": [agent({ [OUTPUT]: 0 }), chat({ [OUTPUT]: 1 }, under(1, 2))],
      "a workflow": [workflow({ [INPUT]: 5 }), agent({ [INPUT]: 10 }, under(1, 2)), chat({ [INPUT]: 10 }, under(2, 3))],
    },
    legal: {
      equal: [agent({ [INPUT]: 30 }), chat({ [INPUT]: 10 }, under(1, 2)), chat({ [INPUT]: 20 }, under(1, 3))],
      "a workflow, with each call once": [
        workflow({ [INPUT]: 30 }),
        agent({ [INPUT]: 10 }, under(1, 2)),
        chat({ [INPUT]: 10 }, under(2, 3)),
        agent({}, under(1, 4)),
        chat({ [INPUT]: 20 }, under(4, 5)),
      ],
      "no roll-up": [agent(), chat({ [INPUT]: 10 }, under(1, 2))],
      "without a sub-agent's": [
        agent({ [INPUT]: 1 }),
        tool({}, under(1, 2)),
        agent({ [INPUT]: 9 }, under(2, 3)),
        chat({ [INPUT]: 9 }, under(3, 4)),
      ],
    },
  },
  "cumulative-usage": {
    fails: {
      "in the next trace": [...turnSpending(10, 10, {}), ...turnSpending(30, 20, { trace_id: OTHER_TRACE, ...later })],
    },
    legal: {
      "a lost call": [...turnSpending(10, 10, {}), ...turnSpending(35, 20, { trace_id: OTHER_TRACE, ...later })],
    },
  },
  "total-disagrees": {
    fails: { above: withTotal(99), below: withTotal(13) },
    legal: { equal: withTotal(15), "with reasoning apart": withTotal(19) },
  },
  "conversation-changed": {
    fails: {
      "from the agent's": [
        agent({ [CONVERSATION]: "a" }),
        tool({}, under(1, 2)),
        chat({ [CONVERSATION]: "b" }, under(2, 3)),
      ],
      "between calls": [
        agent(),
        chat({ [CONVERSATION]: "a" }, under(1, 2)),
        chat({ [CONVERSATION]: "b" }, under(1, 3)),
      ],
    },
    legal: {
      "in a sub-agent": [
        agent({ [CONVERSATION]: "a" }),
        agent({ [CONVERSATION]: "b" }, under(1, 2)),
        chat({ [CONVERSATION]: "b" }, under(2, 3)),
      ],
      "on an A2A call": [
        agent({ [CONVERSATION]: "a" }),
        http({ "a2a.method.name": "GetTask", [CONVERSATION]: "b" }, under(1, 2, { name: "GetTask", kind: "CLIENT" })),
      ],
    },
  },
  "double-instrumentation": {
    fails: {
      nested: [chat({ [RESPONSE]: "r" }), chat({ [RESPONSE]: "r" }, under(1, 2))],
      "nested, without ids": [chat(), http({}, under(1, 2)), chat({}, under(2, 3))],
      "side by side": [agent(), chat({ [RESPONSE]: "r" }, under(1, 2)), chat({ [RESPONSE]: "r" }, under(1, 3))],
      "in two traces": [chat({ [RESPONSE]: "r" }), chat({ [RESPONSE]: "r" }, { trace_id: OTHER_TRACE })],
      embeddings: [embeddings(), embeddings(under(1, 2))],
      "embeddings side by side": [
        http(),
        embeddings(under(1, 2)),
        embeddings(under(1, 3, { scope: { name: "other" } })),
      ],
      "a turn": [agent(), agent({}, under(1, 2)), chat({}, under(2, 3))],
      "a turn side by side": [http(), agent({}, under(1, 2)), agent({}, under(1, 3, { scope: { name: "other" } }))],
      "a tool": [tool({ [CALL]: "t" }), tool({ [CALL]: "t" }, under(1, 2))],
    },
    legal: {
      "in parallel": [agent(), chat({ [RESPONSE]: "r" }, under(1, 2)), chat({ [RESPONSE]: "s" }, under(1, 3))],
      "a mock's one id, in turn": [
        agent(),
        chat({ [RESPONSE]: "r" }, under(1, 2)),
        chat({ [RESPONSE]: "r" }, under(1, 3, later)),
      ],
      "a gateway": [
        chat({ [RESPONSE]: "r" }),
        http({}, under(1, 2, elsewhere)),
        chat({ [RESPONSE]: "r" }, under(2, 3, elsewhere)),
      ],
      "a tool in a tool": [tool(), tool({}, under(1, 2))],
    },
  },
  "mixed-versions": {
    fails: {
      "by keys": [chat(), oldChat({ trace_id: OTHER_TRACE })],
      "by schema URLs": ["1.37.0", "1.41.0"].map((version, index) =>
        chat(
          {},
          {
            trace_id: [TRACE, OTHER_TRACE][index],
            scope: { name: "app", schema_url: `https://opentelemetry.io/schemas/${version}` },
          },
        ),
      ),
      "by stamps": [tool(stamp("gen-ai@1.41")), tool(stamp("gen-ai@0.1.0"), { trace_id: OTHER_TRACE })],
    },
    legal: {
      "a key that was renamed on one span type": [
        workflow({ "gen_ai.workflow.name": "w" }, { name: "invoke_workflow w" }),
        agent({}, under(1, 2)),
      ],
      "two services": [chat(), oldChat({ trace_id: OTHER_TRACE, ...elsewhere })],
      "a span that fits both": [agent(), oldChat(under(1, 2)), tool({}, under(1, 3))],
      "both names": [chat(), chat({ "gen_ai.system": "openai" }, { trace_id: OTHER_TRACE })],
    },
  },
  "too-many": {
    fails: {
      "a forbidden tool": expecting([{ span: "execute_tool", at_most: 0 }], tool()),
    },
    legal: { none: expecting([{ span: "execute_tool", at_most: 0 }], chat()) },
  },
  "wrong-order": {
    fails: {
      "at once": expecting([{ order: ["chat", "tool"] }], [agent(), chat({}, under(1, 2)), tool({}, under(1, 3))]),
    },
    legal: {
      "in turn": expecting(
        [{ order: ["chat", "tool"] }],
        [agent(), chat({}, under(1, 2)), tool({}, under(1, 3, later))],
      ),
    },
  },
  "over-budget": {
    fails: { above: expecting([{ budget: { input_tokens: 9 } }], chat({ [INPUT]: 10, [OUTPUT]: 1 })) },
    legal: { equal: expecting([{ budget: { input_tokens: 10 } }], chat({ [INPUT]: 10, [OUTPUT]: 1 })) },
  },
  "unchecked-expectation": {
    fails: { "no turn": expecting([{ span: "chat", per: "turn" }], chat()) },
    legal: { "a turn": expecting([{ span: "chat", per: "turn" }], [agent(), chat({}, under(1, 2))]) },
  },
  "missing-span": {
    fails: {
      "a type": expecting(["gen_ai.execute_tool"], chat()),
      "a value that is a map": expecting(
        [{ span: "chat", attributes: { cart: "full" } }],
        chat({ cart: { toString: 1 } }),
      ),
      "a key": expecting({ chat: [INPUT] }, chat()),
      "a value": expecting([{ span: "execute_tool", attributes: { "gen_ai.tool.name": "fetch" } }], tool()),
      "a count": expecting([{ span: "chat", at_least: 2 }], chat()),
    },
    legal: {
      "a refinement": expecting(["gen_ai.client.inference"], chat({ "ag2.span.type": "llm" })),
      "a refinement without a match": expecting(["azureChat"], chat()),
      "a key under an older name": expecting([{ span: "chat", attributes: { [PROVIDER]: "openai" } }], oldChat()),
    },
  },
};
