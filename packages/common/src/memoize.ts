const MAX_ENTRIES = 10_000;

/** Remembers answers. The questions come from users' spans, so it starts afresh when there have been too many. */
export function memoize<Key, Value extends NonNullable<unknown> | null>(
  compute: (key: Key) => Value,
): (key: Key) => Value {
  const answers = new Map<Key, Value>();
  return (key) => {
    let answer = answers.get(key);
    if (answer === undefined) {
      if (answers.size === MAX_ENTRIES) answers.clear();
      answer = compute(key);
      answers.set(key, answer);
    }
    return answer;
  };
}

export function lazy<Value extends object>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

/** Remembers what is made of an object that many records share, such as their resource or their scope. */
export function perShared<Shared extends object, Made>(make: (shared: Shared) => Made): (shared: Shared) => Made {
  const made = new WeakMap<Shared, Made>();
  return (shared) => made.get(shared) ?? (made.set(shared, make(shared)).get(shared) as Made);
}
