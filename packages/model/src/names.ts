/** Literal text at even indexes and attribute keys at odd ones: `chat {model}` is `["chat ", "model", ""]`. */
export function templateParts(template: string): string[] {
  return template.split(/\{([^{}]+)\}/);
}

export function templateKeys(template: string): string[] {
  return templateParts(template).filter((_, index) => index % 2 === 1);
}

/** Whether an attribute is set. Every object inherits `constructor`, which is a legal key. */
export function hasKey(attributes: Readonly<Record<string, unknown>>, key: string): boolean {
  return attributes[key] !== undefined && Object.hasOwn(attributes, key);
}

/** Compiles name templates into a function that fills the first one whose attributes are all present. */
export function createNamer(
  templates: readonly string[],
): (attributes: Readonly<Record<string, unknown>>) => string | undefined {
  const compiled = templates.map(templateParts);
  return (attributes) => {
    nextTemplate: for (const parts of compiled) {
      let name = parts[0];
      for (let index = 1; index < parts.length; index += 2) {
        const key = parts[index] as string;
        const value = attributes[key];
        if (typeof value === "string" ? value === "" : value === null || !hasKey(attributes, key))
          continue nextTemplate;
        name += `${typeof value === "object" ? JSON.stringify(value) : value}${parts[index + 1]}`;
      }
      return name;
    }
    return undefined;
  };
}

/** A bare key or event name, such as `reason`, has its declared meaning only on the signals that list it. */
export function isNamespaced(name: string): boolean {
  return name.includes(".");
}

/** Whether a key or a signal's name is in a namespace that one of the registries owns. */
export function inNamespaces(registries: readonly { prefixes: string[] }[], name: string): boolean {
  return registries.some(({ prefixes }) => prefixes.some((prefix) => name.startsWith(prefix)));
}
