import { printable, UserError } from "#common";
import {
  type Attribute,
  type AttributeUse,
  type Conventions,
  type Documented,
  formatStamp,
  type Model,
  modelAt,
  newestVersion,
  parseSelection,
  type Scalar,
  type ScalarType,
  SIGNAL_SECTIONS,
  type Signal,
  type SignalSection,
  STAMP,
} from "#model";
import { type EmitOptions, type GeneratedFile, NOTICE } from "../target.js";
import { createNames, pascalCase, upperSnakeCase } from "./typescript/syntax.js";

type Claim = (wanted: string) => string;

const INDENT = "    ";
const TYPES: Record<ScalarType, string> = { string: "str", int: "int", double: "float", boolean: "bool" };
const NOUNS: Record<SignalSection, string> = { spans: "Span", events: "Event", metrics: "Metric", entities: "Entity" };

/** One module of constants, enums and `TypedDict`s that needs nothing beyond Python 3.9's standard library. */
export function emit(conventions: Conventions, { semconv }: EmitOptions): GeneratedFile[] {
  const named = semconv ? parseSelection(conventions, semconv) : { versions: {} };
  if (named.dialect)
    throw new UserError(`The python target cannot write the dialect ${named.dialect}. Choose a version.`);
  const newest = conventions.registries.map((registry) => [registry.name, newestVersion(registry).version]);
  const selection = { versions: { ...Object.fromEntries(newest), ...named.versions } };
  const model = modelAt(conventions, selection);
  const claim = pythonNames();
  const blocks = [
    preamble(formatStamp(conventions, selection)),
    ...model.attributes.flatMap((attribute) => [constant("ATTR", attribute, claim), ...enumClass(attribute, claim)]),
    ...signalBlocks(model, claim),
  ];
  return [{ path: "conventions.py", text: `${blocks.join("\n\n")}\n` }];
}

/** Python compares names in their NFKC form, and gives those with an underscore first a meaning of their own. */
function pythonNames(): Claim {
  const claim = createNames([]);
  return (wanted) => {
    const letters = wanted.normalize("NFKC").replace(/[^\p{Lu}\p{Ll}\p{Lo}\d_]|[\u{10000}-\u{10ffff}]/gu, "_");
    return claim(/^\p{L}/u.test(letters) ? letters : `X${letters}`);
  };
}

function literal(value: Scalar): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  return typeof value === "string" ? printable(JSON.stringify(value)) : String(value);
}

function docstring({ brief, stability, deprecated }: Documented, indent = ""): string {
  const successor = deprecated?.renamedTo && `Use ${deprecated.renamedTo}.`;
  const deprecation = deprecated && ["Deprecated.", successor, deprecated.note];
  const text = [brief, `[${stability}]`, ...(deprecation ?? [])].filter(Boolean).join(" ").replace(/\s+/g, " ");
  return `${indent}""${literal(text)}""`;
}

function preamble(stamp: string): string {
  return `# ${NOTICE}
"""Names and types of the span conventions."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, Final, TypedDict

CONVENTIONS: Final = ${literal(stamp)}
"""The versions that this module describes."""


def stamped(attributes: Mapping[str, object]) -> dict[str, Any]:
    """A span's typed attributes as the OpenTelemetry API takes them, marked with their versions."""
    plain = {key: value.value if isinstance(value, Enum) else value for key, value in attributes.items()}
    return {**plain, ${literal(STAMP)}: CONVENTIONS}


class _Text(str, Enum):
    def __str__(self) -> str:
        return str(self.value)
`;
}

function constant(prefix: string, entry: Attribute | Signal, claim: Claim): string {
  return `${claim(`${prefix}_${upperSnakeCase(entry.id)}`)}: Final = ${literal(entry.id)}\n${docstring(entry)}`;
}

/** Enums are open, so a member is also a plain value of the attribute's type. */
function enumClass(attribute: Attribute, claim: Claim): string[] {
  const { id, type, members } = attribute;
  if (!members?.length) return [];
  const bases = { string: "_Text", int: "int, Enum", double: "float, Enum" }[type as string] ?? "Enum";
  const claimMember = pythonNames();
  const lines = members.flatMap((member) => [
    `${INDENT}${claimMember(upperSnakeCase(member.id))} = ${literal(member.value)}`,
    docstring(member, INDENT),
  ]);
  return [
    `\nclass ${claim(`${pascalCase(id)}Value`)}(${bases}):\n${docstring(attribute, INDENT)}\n\n${lines.join("\n")}\n`,
  ];
}

function signalBlocks(model: Model, claim: Claim): string[] {
  const attributes = new Map(model.attributes.map((attribute) => [attribute.id, attribute]));
  return SIGNAL_SECTIONS.flatMap((section) =>
    model[section].flatMap((signal) => [
      constant(NOUNS[section].toUpperCase(), signal, claim),
      typedDict(claim(`${pascalCase(signal.id)}${NOUNS[section]}Attributes`), signal, attributes),
    ]),
  );
}

/** Keys with dots need the call syntax, and before Python 3.11 optional keys need a base class of their own. */
function typedDict(name: string, signal: Signal, attributes: Map<string, Attribute>): string {
  const base = (suffix: string, include: (use: AttributeUse) => boolean, total: boolean) => {
    const fields = signal.attributes.filter(include).flatMap(({ key }) => {
      const attribute = attributes.get(key);
      return attribute && !attribute.template ? `${INDENT}${literal(key)}: ${valueType(attribute)},\n` : [];
    });
    const body = fields.length > 0 ? `{\n${fields.join("")}}` : "{}";
    return `_${name}${suffix} = TypedDict("_${name}${suffix}", ${body}, total=${literal(total)})`;
  };
  return [
    base("Required", ({ level }) => level === "required", true),
    base("Optional", ({ level }) => level !== "required", false),
    `\n\nclass ${name}(_${name}Required, _${name}Optional):\n${docstring(signal, INDENT)}\n`,
  ].join("\n");
}

function valueType({ type }: Attribute): string {
  if (type === "any") return "object";
  const scalar = TYPES[type.replace("[]", "") as ScalarType];
  return type.endsWith("[]") ? `Sequence[${scalar}]` : scalar;
}
