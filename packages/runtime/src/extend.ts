interface Entry {
  id: string;
  registry: string;
}

interface Registries {
  registries: { name: string }[];
  model: object;
}

/** What a registry adds to the built-in ones, which it lists by name: its own entries, and those that it changes. */
type Extension<Base extends Registries> = Omit<Base, "registries"> & {
  model: object;
  registries: (string | Base["registries"][number])[];
};

export function extendConventions<Base extends Registries>(base: Base, own: Extension<Base>): Base {
  const registries = own.registries.map((listed) => base.registries.find(({ name }) => name === listed) ?? listed);
  const sections = Object.entries(own.model).map(([section, entries]) => {
    const kept = (Reflect.get(base.model, section) as Entry[]).filter(({ registry }) =>
      own.registries.includes(registry),
    );
    const byId = new Map([...kept, ...(entries as Entry[])].map((entry) => [entry.id, entry]));
    return [section, [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1))];
  });
  return { ...base, ...own, registries, model: Object.fromEntries(sections) };
}
