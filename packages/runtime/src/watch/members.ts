// How the application's objects are read and hooked, so that it cannot tell.

/** A getter is the application's code: it may log, throw, or start to read a stream. So none is run. */
export function fieldOf(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? Object.getOwnPropertyDescriptor(value, key)?.value : undefined;
}

/** A copy of an object's fields, without its getters. */
export function ownFields(value: object): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return fields;
  for (const key of Object.keys(value)) fields[key] = fieldOf(value, key);
  return fields;
}

/** Unlike an assignment, this adds nothing to the keys that the object lists, prints or is compared by. */
export function replaceMethod<Target extends object, Key extends keyof Target>(
  target: Target,
  key: Key,
  method: Target[Key],
): void {
  Object.defineProperty(target, key, { value: method, writable: true, configurable: true });
}
