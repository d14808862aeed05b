import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { refuseUnknownOptions, UserError } from "#common";
import { withRereadable, writeWhole } from "#records";
import { parseKeepText } from "#shims/core";
import type { CheckOptions, Example, Finding } from "#validate";
import { INSPECT_OPTIONS, type InspectOptions } from "./options.js";
import { GROUP_COLUMNS, groupSpans } from "./run/groups.js";
import { checkTextLength, loadRun } from "./run/load.js";
import { quoteMessages } from "./run/quotes.js";
import type { PageData, PageFinding, Run, RunSpan } from "./run/types.js";
import { treeAsJson } from "./tree.js";

const MAX_SPANS = 100_000;

type ExampleWithRow = Example & { row?: number };

export interface ViewOptions
  extends InspectOptions,
    Pick<CheckOptions, "semconv" | "complete" | "forbidContent" | "keepText" | "rules"> {
  /** Include prompts, replies, tool values, error text and the text of undeclared attributes. */
  content?: boolean;
}

/** Writes one self-contained HTML page, and gives the number of spans on it. */
export async function writeView(inputs: string[], path: string, options: ViewOptions = {}): Promise<number> {
  refuseUnknownOptions(options, {
    ...INSPECT_OPTIONS,
    content: true,
    keepText: true,
    semconv: true,
    complete: true,
    forbidContent: true,
    rules: true,
  });
  const { content = false, conventions, semconv, complete, forbidContent, rules } = options;
  const keepText = parseKeepText(options.keepText);
  return withRereadable(inputs, async (files) => {
    const { run, scanned } = await loadRun(
      files,
      options,
      { content, keepText, attributes: true },
      MAX_SPANS,
      GROUP_COLUMNS,
    );
    const { validateAndLocate } = await import("#validate");
    const checks = {
      conventions,
      semconv,
      complete,
      forbidContent,
      keepText,
      rules,
      maxExamples: Number.POSITIVE_INFINITY,
    };
    const report = await validateAndLocate(files, checks, (example, row): ExampleWithRow => ({ ...example, row }));
    if (report.files.some((file) => isSameFile(file.path, path))) {
      throw new UserError(`${path} is an input, and the page would replace it. Choose another name.`);
    }
    const groups = groupSpans(scanned, options);
    if (content) quoteMessages(run);
    const html = page({
      ...run,
      title: inputs.map((input) => basename(input)).join(", "),
      content,
      filters: filterFlags(options, run),
      tracesInInput: scanned.table.index.traces,
      groups,
      findings: placeFindings(scanned.kept as Map<number, RunSpan>, report.findings),
    });
    await writeWhole(path, (output) => output.write(html), { madeFrom: files });
    return run.traces.reduce((sum, { spans }) => sum + spans.length, 0);
  });
}

function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);
}

/** The filters as they would be typed. A value may be content, so it is given only where the page shows it anyway. */
function filterFlags({ where = [], errors, trace = [], since, content }: ViewOptions, { traces }: Run): string[] {
  const shows = (value: string, { name, type, groups = {}, attributes = [], resource = [] }: RunSpan) =>
    [name, type, ...Object.values(groups)].includes(value) ||
    [...attributes, ...resource].some(([, text]) => text === value || text?.includes(JSON.stringify(value)));
  const clause = (text: string) => {
    const value = text.slice(text.indexOf("=") + 1);
    const isSafe = content || traces.some(({ spans }) => spans.some((span) => shows(value, span)));
    return isSafe ? text : `${text.slice(0, text.indexOf("="))}=…`;
  };
  return [
    ...where.map((text) => `--where ${clause(text)}`),
    ...(errors ? ["--errors"] : []),
    ...trace.map((id) => `--trace ${id}`),
    ...(since === undefined ? [] : [`--since ${since}`]),
  ];
}

/** Puts each finding on its spans, and gives those that concern the spans shown or no span at all. */
function placeFindings(spansByRow: Map<number, RunSpan>, findings: Finding[]): PageFinding[] {
  const spanOf = ({ row = -1 }: ExampleWithRow) => spansByRow.get(row) ?? [];
  const placed: PageFinding[] = [];
  for (const { code, level, message, fix, count, examples } of findings) {
    const affected = [...new Set(examples.flatMap(spanOf))];
    if (affected.length === 0 && examples.some(({ spanId }) => spanId)) continue;
    for (const span of affected) span.findings = [...(span.findings ?? []), placed.length];
    placed.push({ code, level, message, fix, count: affected.length || count });
  }
  return placed;
}

function page(data: PageData): string {
  const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
  const script = read("./page.bundle.js");
  const style = read("./page.bundle.css");
  const hash = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ${hash(style)}; script-src ${hash(script)}">
<link rel="icon" href="data:,">
<title>Spanwright</title>
<style>${style}</style>
</head>
<body>
<div id="page"></div>
<script type="application/json" id="run">${embed(data)}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}

/** JSON that cannot close the element that holds it. */
function embed(data: PageData): string {
  let json = "";
  for (const piece of treeAsJson(data)) {
    json += piece.replaceAll("<", "\\u003c");
    checkTextLength(json.length);
  }
  return json;
}
