import { codeSpan, printable } from "#common";

/** What registry prose may use of Markdown: code spans, and links to web pages. */
const MARKUP = /(?<![`\\])`([^`]+)`(?!`)|\[([^[\]]+)\]\((https?:\/\/[^\s()<>`\\]+)\)/g;

function escaped(text: string): string {
  // An underscore inside a word never starts emphasis.
  return text.replace(/[\\`*[\]<>&~#!$]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

/** Registry prose on one line. It can open no HTML, image, heading or other block. */
export function inline(prose: string): string {
  const text = printable(prose.replace(/\s+/g, " ").trim());
  let markdown = "";
  let position = 0;
  for (const { 0: whole, 1: literal, 2: label = "", 3: url, index } of text.matchAll(MARKUP)) {
    markdown += escaped(text.slice(position, index)) + (literal ? whole : `[${inline(label)}](${url})`);
    position = index + whole.length;
  }
  return (markdown + escaped(text.slice(position))).replace(/^(\d*)([-+=|.)])(?=\D|$)/, "$1\\$2");
}

/** Longer prose, which keeps its paragraphs and bulleted lists. */
export function paragraphs(prose: string): string {
  const blocks = prose.split(/\n\s*\n|\n(?=[ \t]*[-*] )/).map((block) => block.trim());
  return blocks
    .filter(Boolean)
    .map((block) => (/^[-*] /.test(block) ? `- ${inline(block.slice(2))}` : inline(block)))
    .join("\n\n");
}

/** Makes a line of Markdown safe for a table, where a bar ends the cell even inside a code span. */
export function cell(markdown: string): string {
  return markdown.replaceAll("|", "\\|");
}

/** A link to the heading that has an id as its text. */
export function linkTo(page: string, id: string): string {
  const anchor = id.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "");
  return `[${codeSpan(id)}](${page}#${anchor.replaceAll(" ", "-")})`;
}
