import { fitsWildcard } from "#common";
import type { TokenRule } from "./tokens.js";

/** A value in the newest conventions' spelling, and the other words for it, in lower case. */
export interface Word {
  name: string;
  aliases?: string[];
}

export interface Provider extends Word, TokenRule {
  /** Host names, or `host:port`. `*` stands for any text. */
  hosts?: string[];
  /** It serves no model, but writes its own name where the provider's belongs. */
  framework?: boolean;
}

/** What a registry knows of model providers. Where two entries claim one word or host, the later wins. */
export interface Vocabulary {
  providers?: Provider[];
  finishReasons?: Word[];
}

/** Looks entries up by any of their words. */
export function byWord<Entry extends Word>(entries: readonly Entry[] = []): Map<string, Entry> {
  return new Map(entries.flatMap((entry) => [entry.name, ...(entry.aliases ?? [])].map((word) => [word, entry])));
}

/** Finds a word in any letter case, and also at the start of a qualified id such as `openai.chat`. */
export function findQualified<Value>(words: ReadonlyMap<string, Value>, id: string): Value | undefined {
  if (words.has(id)) return words.get(id);
  const segments = id.toLowerCase().split(".", 4);
  for (; segments.length > 0; segments.pop()) {
    const found = words.get(segments.join("."));
    if (found !== undefined) return found;
  }
  return undefined;
}

export function providerServing(providers: readonly Provider[], host: string, port?: number): Provider | undefined {
  const at = (address: string) => providers.findLast(({ hosts }) => hosts?.some((one) => fitsWildcard(one, address)));
  return at(host) ?? at(`${host}:${port}`);
}

/** The vocabularies of several registries as one. */
export function vocabularyOf({ registries }: { registries: Vocabulary[] }): Required<Vocabulary> {
  return {
    providers: registries.flatMap(({ providers = [] }) => providers),
    finishReasons: registries.flatMap(({ finishReasons = [] }) => finishReasons),
  };
}
