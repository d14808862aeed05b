/** Remembers what is made of an object that many records share, such as their resource or their scope. */
export function perShared<Shared extends object, Made>(make: (shared: Shared) => Made): (shared: Shared) => Made {
  const made = new WeakMap<Shared, Made>();
  return (shared) => made.get(shared) ?? (made.set(shared, make(shared)).get(shared) as Made);
}
