/**
 * The process's one value of this name. A bundler may load this package twice, as Next.js does, and each copy has its
 * own module variables and classes. So never recognise such a value by `instanceof`, and change the name when its
 * shape changes, since the other copy may be of another release.
 */
export function shared<Value>(name: string, create: () => Value): Value {
  const values = globalThis as Record<symbol, Value>;
  const key = Symbol.for(`spanwright.shared.${name}`);
  values[key] ??= create();
  return values[key];
}
