export const DEFAULT_MAX_CONTENT_BYTES = 65536;

export const MAX_CONTENT_DEPTH = 64;

/** Shared references can make a small object graph unfold without end. */
export const MAX_CONTENT_VALUES = 2e5;

/** The SDK's default. */
export const DEFAULT_ATTRIBUTE_LIMIT = 128;

/** Room for what no span type declares: the stamp, the marks of cancellation and cutting, and inherited values. */
export const UNDECLARED_ATTRIBUTES = 8;

/** Where the SDK keeps its limits, on tracers and spans. The API has no way to ask. */
export interface Limited {
  _spanLimits?: { attributeCountLimit?: number; attributeValueLengthLimit?: number };
}

export const DEBUG_SEVERITY = 5;

/** `SpanStatusCode.ERROR`. */
export const STATUS_ERROR = 2;
