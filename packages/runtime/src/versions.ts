import type { RegistryVersions } from "./definitions.js";

/** Turns `1.41,acme@1.0.0` into labels. A patch release, such as `1.41.1`, stands for its version. */
export function parseVersions(text: string, registries: RegistryVersions[]): string[] {
  const known = registries.flatMap(({ writable }) => Object.keys(writable));
  return (String(text).match(/[^,\s]+/g) ?? []).map((item) => {
    const label = [item, item.toLowerCase(), item.replace(/\.\d+$/, "")]
      .flatMap((name) => [name, `gen-ai@${name}`])
      .find((name) => known.includes(name));
    // Any other registry is left to the builders generated from it.
    if (label || (item.includes("@") && !registries.some(({ name }) => item.startsWith(`${name}@`)))) {
      return label ?? item;
    }
    throw new RangeError(
      `Builders cannot write "${item}". Choose from ${[...new Set(known)].join(", ")}, or use ShimExporter.`,
    );
  });
}

/** One label for each registry: the first that was asked for, or else its default. */
export function chooseVersions(registries: RegistryVersions[], asked: readonly string[]): string[] {
  return registries.map((registry) => asked.find((label) => label in registry.writable) ?? registry.default);
}
