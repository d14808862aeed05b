import { resolve } from "node:path";

/** Where a dependency is, as its `registry_path` says in Weaver's syntax: `SOURCE[@REF][[FOLDER]]`. */
export interface Address {
  sort: "folder" | "npm" | "git" | "archive" | "file";
  /** A URL, a package's name or an absolute path. */
  source: string;
  ref?: string;
  folder: string;
}

const URL_START = /^([a-z][a-z+]*:\/\/[^/]*|[\w.-]+@[\w.-]+:)/i;

export const isUrl = (text: string) => URL_START.test(text);

/** `from` is the folder that a relative path starts at. */
export function parseAddress(text: string, from: string): Address {
  const [, whole = text, folder = ""] = /^(.+?)(?:\[([^[\]]+)\])?$/.exec(text) ?? [];
  if (whole.startsWith("npm:")) return { sort: "npm", source: whole.slice("npm:".length), folder };
  const located = (source: string) => (isUrl(source) ? source : resolve(from, source));
  if (/\.(zip|tar\.gz|tgz)(\?.*)?$/i.test(whole)) return { sort: "archive", source: located(whole), folder };
  if (/^https?:\/\/.+\.(ya?ml|json)$/i.test(whole)) return { sort: "file", source: whole, folder };
  // An @ before the path is a user's name.
  const start = URL_START.exec(whole)?.[0].length ?? whole.search(/\.git(@|$)/);
  if (start < 0) return { sort: "folder", source: resolve(from, text), folder: "" };
  const at = whole.indexOf("@", start);
  const [source, ref] = at < 0 ? [whole] : [whole.slice(0, at), whole.slice(at + 1)];
  return { sort: "git", source: located(source), ref, folder };
}
