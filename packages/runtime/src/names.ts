import type { SignalDefinition } from "./definitions.js";

/** Called by generated code, for a name without a template. */
export function fixedName(name: string): SignalDefinition["name"] {
  return () => () => name;
}
