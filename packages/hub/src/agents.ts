import {
  type AgentLifetimeSpan,
  agentLifetime,
  agentResumeSet,
  agentRuleSet,
  agentSkillSet,
  EVENT_INBOX_PRESSURE,
  EVENT_UNREGISTERED,
} from "#conventions";
import type { SpanBuilder, SpanShape } from "#runtime";
import { OpenSpans } from "./open-spans.js";
import type { AgentPayload, Passport } from "./payloads.js";
import type { Recorder } from "./recorder.js";
import { trigger } from "./trigger.js";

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
    if (kind === "registered") this.#open(id, payload.passport?.name, false);
    else if (kind === "unregistered") this.#unregister(id, payload.name);
    else if (kind === "resume_set") this.#recordChange(agentResumeSet, { agentId: id, agentResumeSource: "tenant" });
    else if (kind === "skill_set")
      this.#recordChange(agentSkillSet, { agentId: id, agentSkillRemoved: !!payload.removed });
    else if (kind === "rule_set") this.#recordChange(agentRuleSet, { agentId: id });
    else if (kind === "observation_recorded") {
      const observed = { agentCapability: payload.capability ?? undefined, agentOutcome: payload.outcome ?? undefined };
      this.#recordChange(agentResumeSet, { agentId: id, agentResumeSource: "observed", ...observed });
    }
  }

  /** A change gets an instant span under the agent's lifetime. */
  #recordChange<Fields extends { agentId: string }>(
    builder: SpanBuilder<SpanShape & { fields: Fields }>,
    fields: Fields,
  ): void {
    const options = { parent: this.#lifetime(fields.agentId), inherit: false };
    this.#recorder.finish(builder.start(this.#recorder.telemetry, fields, options));
  }

  onInboxPressure(id: string, inboxPending: number, inboxCap: number): void {
    this.#lifetime(id);
    this.spans.addEvent(id, { name: EVENT_INBOX_PRESSURE, fields: { inboxPending, inboxCap } });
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
