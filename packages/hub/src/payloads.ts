// AG2's payloads, in AG2's spelling. Only the fields that are read are declared; any others are left alone.

type Optional<Value> = Value | null | undefined;

export interface Envelope {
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
}

/** An envelope as the hub should log and deliver it. */
export type Stamped<Sent extends Envelope> = Omit<Sent, "trace_id"> & Pick<Envelope, "trace_id">;

export interface ChannelMetadata {
  manifest?: Optional<{ type?: Optional<string> }>;
  creator_id?: Optional<string>;
  /** `pending`, `active`, `closing`, `closed` or `expired`. */
  state?: Optional<string>;
}

export interface ChannelPayload {
  metadata?: Optional<ChannelMetadata>;
  reason?: Optional<string>;
  [other: string]: unknown;
}

export interface Passport {
  name?: Optional<string>;
}

export interface AgentPayload {
  passport?: Optional<Passport>;
  name?: Optional<string>;
  capability?: Optional<string>;
  outcome?: Optional<string>;
  removed?: Optional<boolean>;
  [other: string]: unknown;
}

export interface TaskPayload {
  owner_id?: Optional<string>;
  channel_id?: Optional<string>;
  capability?: Optional<string>;
  outcome?: Optional<string>;
  reason?: Optional<string>;
  started_at?: Optional<string | Date>;
  at?: Optional<string | Date>;
  exc_type?: Optional<string>;
  [other: string]: unknown;
}

export interface Expectation {
  name: string;
  on_violation: string;
}

export interface Violation {
  violator_ids?: Optional<readonly string[]>;
  [other: string]: unknown;
}
