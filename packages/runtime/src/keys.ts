// Keys of context values. They are registered symbols, so that two copies of a package in one process share them.

/** The API's own key for the active span. */
export const SPAN = Symbol.for("OpenTelemetry Context Key SPAN");

/** The attributes that `withAttributes` gave. */
export const CUSTOM = Symbol.for("spanwright.custom");

/** The attributes that the spans above hand down, by their newest keys. */
export const INHERITED = Symbol.for("spanwright.inherited");
