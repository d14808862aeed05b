/** A page's fenced blocks in order, each with its language, its `file=` name and whether it is marked `norun`. */
export function fences(markdown) {
  return [...markdown.matchAll(/^```(\w*)(.*)\n([\s\S]*?)^```$/gm)].map(([, language, marks, text]) => ({
    language,
    file: /\bfile=(\S+)/.exec(marks)?.[1],
    norun: /\bnorun\b/.test(marks),
    text,
  }));
}
