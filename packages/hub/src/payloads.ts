// AG2's payloads, in AG2's spelling. Only the fields that are read are declared; any others are left alone.

type Optional<Value> = Value | null | undefined;
/** The first form takes a value of any wider interface, and the second a literal with more fields. */
type WithOthers<Known> = Known | (Known & Record<string, unknown>);

export type Envelope = WithOthers<{
  channel_id: string;
  sender_id: string;
  event_type: string;
  envelope_id?: Optional<string>;
  /** On a reply, the id of the envelope that it answers. */
  causation_id?: Optional<string>;
  /** Absent on a broadcast. */
  audience?: Optional<readonly string[]>;
  /** A W3C traceparent, despite its name. */
  trace_id?: Optional<string>;
}>;

/** An envelope as the hub should log and deliver it. */
export type Stamped<Sent extends Envelope> = {
  [Key in keyof Sent]: Key extends "trace_id" ? Sent[Key] | string : Sent[Key];
} & { trace_id?: Optional<string> };

export type ChannelMetadata = WithOthers<{
  manifest?: Optional<WithOthers<{ type?: Optional<string> }>>;
  creator_id?: Optional<string>;
  /** `pending`, `active`, `closing`, `closed` or `expired`. */
  state?: Optional<string>;
}>;

export type ChannelPayload = WithOthers<{
  metadata?: Optional<ChannelMetadata>;
  reason?: Optional<string>;
}>;

export type Passport = WithOthers<{
  name?: Optional<string>;
}>;

export type AgentPayload = WithOthers<{
  passport?: Optional<Passport>;
  name?: Optional<string>;
  capability?: Optional<string>;
  outcome?: Optional<string>;
  removed?: Optional<boolean>;
}>;

export type TaskPayload = WithOthers<{
  owner_id?: Optional<string>;
  channel_id?: Optional<string>;
  capability?: Optional<string>;
  outcome?: Optional<string>;
  reason?: Optional<string>;
  started_at?: Optional<string | Date>;
  at?: Optional<string | Date>;
  exc_type?: Optional<string>;
}>;

export type Expectation = WithOthers<{
  name: string;
  on_violation: string;
}>;

export type Violation = WithOthers<{
  violator_ids?: Optional<readonly string[]>;
}>;
