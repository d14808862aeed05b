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
import type { AgentPayload, Passport } from "./payloads.js";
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
    this.spans = new OpenSpans(recorder, "agents", (id) => this.#names.delete(id));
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
      this.#open(id, payload.passport?.name, false);
    } else if (kind === "unregistered") {
      this.#unregister(id, payload.name);
    }
  }

  onInboxPressure(id: string, inboxPending: number, inboxCap: number): void {
    this.#lifetime(id);
    this.spans.addEvent(id, {
      name: EVENT_INBOX_PRESSURE,
      add: (span, time) => span.addEvent(EVENT_INBOX_PRESSURE, { inboxPending, inboxCap }, time),
    });
  }

  resume(id: string, name?: Passport["name"]): AgentLifetimeSpan {
    return this.#open(id, name, true);
  }

  /** A callback about an agent that has no span means that the hub has restarted, unless the agent has just left. */
  #lifetime(id: string): AgentLifetimeSpan {
    return this.spans.get(id) ?? this.spans.recentlyEnded(id) ?? this.resume(id);
  }

  #unregister(id: string, givenName: Passport["name"]): void {
    const name = givenName || this.nameOf(id) || id;
    if (!this.spans.recentlyEnded(id)) this.resume(id, name);
    this.spans.end(id, (span) => span.addEvent(EVENT_UNREGISTERED, { name }));
  }

  /** An agent that reconnects may register again. Its lifetime goes on, and takes the name if it had none. */
  #open(id: string, name: Passport["name"], resumed: boolean): AgentLifetimeSpan {
    const agentName = name || undefined;
    const span = this.spans.get(id) ?? this.#start(id, agentName ?? (resumed ? undefined : id), resumed);
    if (agentName && !this.#names.has(id)) {
      this.#names.set(id, agentName);
      span.set({ agentName });
    }
    return span;
  }

  #start(agentId: string, agentName: string | undefined, resumed: boolean): AgentLifetimeSpan {
    const fields = { agentId, agentName, spanResumed: resumed || undefined };
    const options = { root: true, links: { triggeredBy: trigger() } };
    return this.spans.open(agentId, agentLifetime.start(this.#recorder.telemetry, fields, options));
  }
}
