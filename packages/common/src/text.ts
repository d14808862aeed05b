const CONTROL_CHARACTERS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Makes users' text safe for one line of a terminal, by spelling out control characters. */
export function printable(text: string): string {
  return text.replace(CONTROL_CHARACTERS, unicodeEscape);
}

export function formatCount(count: number): string {
  // Not `toLocaleString`: loading locale data costs a short run a tenth of its time.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : many}`;
}

/** A Markdown code span, whatever backticks the text holds. It reads well in a terminal too. */
export function codeSpan(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 || text === "" ? " " : "";
  return fence + padding + printable(text) + padding + fence;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** In the pattern, `*` stands for any text. */
export function fitsWildcard(pattern: string, text: string): boolean {
  const [first = "", ...parts] = pattern.split("*");
  const last = parts.pop();
  if (last === undefined) return text === first;
  let end = text.startsWith(first) ? first.length : Infinity;
  for (const part of parts) end = text.includes(part, end) ? text.indexOf(part, end) + part.length : Infinity;
  return text.endsWith(last) && end <= text.length - last.length;
}

/** One UTF-16 unit as JSON, JavaScript and Python spell it out. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One word for a POSIX shell, quoted only if it must be. */
export function shellWord(word: string): string {
  return /^\w[\w@.:/+-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
