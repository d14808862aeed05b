import {
  AG2_AGENT_RESUME_SOURCE_VALUE_OBSERVED,
  AG2_AGENT_RESUME_SOURCE_VALUE_TENANT,
  type AgentLifetimeSpan,
  agentLifetime,
  agentResumeSet,
  agentRuleSet,
  agentSkillSet,
  EVENT_INBOX_PRESSURE,
  EVENT_UNREGISTERED,
} from "#conventions";
import type { Telemetry } from "#runtime";
import { OpenSpans } from "./open-spans.js";
import type { AgentPayload } from "./payloads.js";
import type { Endable, Recorder } from "./recorder.js";
import { trigger } from "./trigger.js";

type StartChange = (
  telemetry: Telemetry,
  agentId: string,
  payload: AgentPayload,
  options: { parent: AgentLifetimeSpan; inherit: false },
) => Endable;

/** The changes to an agent that get an instant span under its lifetime, by AG2's name for them. */
const CHANGES: ReadonlyMap<string, StartChange> = /* @__PURE__ */ new Map<string, StartChange>([
  [
    "resume_set",
    (t, agentId, _, options) =>
      agentResumeSet.start(t, { agentId, agentResumeSource: AG2_AGENT_RESUME_SOURCE_VALUE_TENANT }, options),
  ],
  [
    "observation_recorded",
    (t, agentId, { capability, outcome }, options) => {
      const observed = { agentCapability: capability ?? undefined, agentOutcome: outcome ?? undefined };
      const agentResumeSource = AG2_AGENT_RESUME_SOURCE_VALUE_OBSERVED;
      return agentResumeSet.start(t, { agentId, agentResumeSource, ...observed }, options);
    },
  ],
  [
    "skill_set",
    (t, agentId, { removed }, options) => agentSkillSet.start(t, { agentId, agentSkillRemoved: !!removed }, options),
  ],
  ["rule_set", (t, agentId, _, options) => agentRuleSet.start(t, { agentId }, options)],
]);

export class Agents {
  readonly spans: OpenSpans<AgentLifetimeSpan>;
  readonly #recorder: Recorder;
  readonly #names = new Map<string, string>();

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
    this.spans = new OpenSpans(recorder);
  }

  nameOf(id: string): string | undefined {
    return this.#names.get(id);
  }

  onEvent(id: string, kind: string, payload: AgentPayload): void {
    const startChange = CHANGES.get(kind);
    if (startChange) {
      const options = { parent: this.#lifetime(id), inherit: false } as const;
      this.#recorder.finish(startChange(this.#recorder.telemetry, id, payload, options));
    } else if (kind === "registered") {
      // An agent that reconnects may register again. Its lifetime goes on.
      if (!this.spans.get(id)) this.#start(id, payload.passport?.name || id, false);
    } else if (kind === "unregistered") {
      this.#unregister(id, payload.name || this.nameOf(id) || id);
    }
  }

  onInboxPressure(id: string, inboxPending: number, inboxCap: number): void {
    const span = this.#lifetime(id);
    this.spans.addEvent(id, EVENT_INBOX_PRESSURE, (time) =>
      span.addEvent(EVENT_INBOX_PRESSURE, { inboxPending, inboxCap }, time),
    );
  }

  resume(id: string, name?: string): AgentLifetimeSpan {
    return this.spans.get(id) ?? this.#start(id, name, true);
  }

  /** A callback about an agent that has no span means that the hub has restarted, unless the agent has just left. */
  #lifetime(id: string): AgentLifetimeSpan {
    return this.spans.get(id) ?? this.spans.recentlyEnded(id) ?? this.resume(id);
  }

  #unregister(id: string, name: string): void {
    this.#lifetime(id);
    this.spans.end(id, (span) => {
      if (!this.#names.has(id)) span.set({ agentName: name });
      span.addEvent(EVENT_UNREGISTERED, { name });
    });
    this.#names.delete(id);
  }

  #start(agentId: string, agentName: string | undefined, resumed: boolean): AgentLifetimeSpan {
    if (agentName) this.#names.set(agentId, agentName);
    const fields = { agentId, agentName, spanResumed: resumed || undefined };
    const options = { root: true, links: { triggeredBy: trigger() } };
    return this.spans.open(agentId, agentLifetime.start(this.#recorder.telemetry, fields, options));
  }
}
