// What an application can tell of a value, in a form that is equal between two runs.

/** Its class, the keys that it lists, and the names of all its members. No getter is run. */
export function describeValue(value) {
  if (typeof value !== "object" || value === null) return value;
  const members = new Set();
  for (let owner = value; owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const name of Object.getOwnPropertyNames(owner)) members.add(name);
  }
  // Node lists this one as soon as a stream has any listener.
  const keys = Object.keys(value).filter((key) => key !== "_eventsCount");
  return { class: value.constructor?.name, keys: keys.join(), members: [...members].sort().join() };
}

export function describeError(error) {
  const { name, message, status, code } = error;
  return { ...describeValue(error), name, message: message?.replace(/:\d+/g, ""), status, code };
}
