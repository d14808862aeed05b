import { stringify } from "yaml";

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

export function toYaml(value: unknown): string {
  return stringify(value, { lineWidth: 120, aliasDuplicateObjects: false });
}

export function manifest(name: string, prefixes: string[]): string {
  return toYaml({
    name,
    schema_url: `https://${name}.example/schemas/1.0.0`,
    prefixes,
    dependencies: [{ name: "ag2" }],
  });
}

export function exampleSpans(prefix: string): string {
  return `file_format: definition/2

attributes:
  - key: ${prefix}example.id
    type: string
    stability: development
    brief: What the work is about.

spans:
  - type: ${prefix}example
    kind: internal
    stability: development
    brief: One piece of your own work. Replace it with a real span type.
    name:
      templates:
        - pattern: "example {${prefix}example.id}"
    attributes:
      - ref: ${prefix}example.id
        requirement_level: required
`;
}

export const CONFIG = toYaml({ registry: ".", out: "generated" });

export function packageFile(name: string): string {
  return json({
    name: `${name}-conventions`,
    version: "0.0.0",
    private: true,
    type: "module",
    scripts: {
      generate: "spanwright generate",
      check: "spanwright generate --check && spanwright changeset --check",
      release: "changeset version && spanwright release",
    },
    devDependencies: { "@changesets/cli": "^2.31.1" },
  });
}

export function changesetsConfig(baseBranch: string): string {
  return json({
    changelog: "@changesets/cli/changelog",
    commit: false,
    access: "restricted",
    baseBranch,
    privatePackages: { version: true, tag: false },
  });
}
