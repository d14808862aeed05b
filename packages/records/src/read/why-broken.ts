import { parseJson } from "./json.js";
import { CUT_SHORT } from "./types.js";

/** Causes that show in the text itself. */
const SIGNS: [RegExp, string][] = [
  [/^(#|\/\/|\/\*)/, "the line is a comment, which JSON does not allow"],
  [/^```/, "the line is a Markdown fence, not JSON"],
  [/^\0/, "the line starts with zero bytes, as a crash or a truncation under the writer leaves them"],
  [/^[^{[]/, "the line is not JSON"],
  [/^\{\s*resource: /, "this is from Node's console exporter, which does not print JSON; use `spanwright record`"],
  [/^[^\n]*[{}\]]\r[ "{[]/, "the lines end in a carriage return alone; save the file with LF or CRLF"],
  [/^[^\n]*\},$/, `the line ends in a comma, so it is part of an array or ${CUT_SHORT}`],
];

/** Says why a line or a document is not JSON. The parser's own message is no use for that, since it quotes the text. */
export function whyBroken(text: string, unit: "line" | "document", firstLine = 0): string {
  const sign = SIGNS.find(([pattern]) => pattern.test(text));
  if (sign) return sign[1];
  const invalid = `the ${unit} is not valid JSON`;
  const complaint = complaintAbout(text);
  const position = Number(/JSON at position (\d+)/.exec(complaint)?.[1]);
  if (position >= text.length || complaint.startsWith("Unexpected end")) return `${invalid}: it ${CUT_SHORT}`;
  if (Number.isNaN(position)) return invalid + (/^Unexpected token ']'.*,\s*]/s.test(complaint) ? STRAY_COMMA : "");

  const before = text.slice(0, position);
  const where = unit === "line" ? `column ${position + 1}` : `line ${firstLine + before.split("\n").length - 1}`;
  if (complaint.includes("after JSON"))
    return `${invalid}, at ${where}: more follows the value; give each its own line`;
  return `${invalid}, at ${where}${text[position] === "}" && before.trimEnd().endsWith(",") ? STRAY_COMMA : ""}`;
}

const STRAY_COMMA = ": a comma comes before a closing bracket";

function complaintAbout(text: string): string {
  try {
    parseJson(text, false);
    return "";
  } catch (error) {
    if (error instanceof SyntaxError) return error.message;
    throw error;
  }
}
