import type { Profile } from "./definitions.js";
import { CONTENT_KEYS } from "./generated/built-in.js";

const compiled = /* @__PURE__ */ new WeakMap<Profile, RegExp>();

/** Matches the content keys of the built-in registries and of this profile's, under any version's name. */
export function contentKeysOf(profile: Profile): RegExp {
  let keys = compiled.get(profile);
  if (!keys) {
    keys = new RegExp(`^(?:${[...CONTENT_KEYS, ...(profile.contentKeys ?? [])].join("|")})$`, "s");
    compiled.set(profile, keys);
  }
  return keys;
}
