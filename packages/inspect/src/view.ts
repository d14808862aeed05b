import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { refuseUnknownOptions, UserError } from "#common";
import { withRereadable, writeWhole } from "#records";
import { parseKeepText } from "#shims/core";
import type { CheckOptions, Example, Finding } from "#validate";
import { INSPECT_OPTIONS, type InspectOptions } from "./options.js";
import { checkTextLength, loadRun } from "./run/load.js";
import { sourceName } from "./run/traces.js";
import type { PageData, PageFinding, Run } from "./run/types.js";
import { treeAsJson } from "./tree.js";

const MAX_SPANS = 100_000;

/** The page's script, each module after those that it needs at load. */
const PAGE_MODULES = ["figures", "dom", "list", "places", "details", "waterfall", "sequence", "summary", "main"];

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
    const run = await loadRun(files, options, { content, keepText, attributes: true }, MAX_SPANS);
    const { validateFiles } = await import("#validate");
    const checks = { conventions, semconv, complete, forbidContent, keepText, rules };
    const report = await validateFiles(files, { ...checks, maxExamples: Number.POSITIVE_INFINITY });
    if (report.files.some((file) => isSameFile(file.path, path))) {
      throw new UserError(`${path} is an input, and the page would replace it. Choose another name.`);
    }
    const findings = placeFindings(run, report.findings);
    const html = page({ ...run, findings, content, title: inputs.map((input) => basename(input)).join(", ") });
    await writeWhole(path, (output) => output.write(html), { madeFrom: files });
    return run.traces.reduce((sum, { spans }) => sum + spans.length, 0);
  });
}

function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);
}

/** Puts each finding on its spans, and gives those that concern the spans shown or no span at all. */
function placeFindings({ traces }: Run, findings: Finding[]): PageFinding[] {
  // Span ids need be unique only within a trace.
  const spans = new Map(traces.flatMap(({ spans }) => spans.map((span) => [`${span.source} ${span.spanId}`, span])));
  const spanOf = ({ file = "", line, spanId }: Example) => spans.get(`${sourceName(file, line)} ${spanId}`) ?? [];
  const placed: PageFinding[] = [];
  for (const { code, level, message, fix, count, examples } of findings) {
    const affected = [...new Set(examples.flatMap(spanOf))];
    if (affected.length === 0 && examples.some(({ spanId }) => spanId)) continue;
    for (const span of affected) span.findings = [...(span.findings ?? []), placed.length];
    const first = affected[0] && { traceId: affected[0].traceId, spanId: affected[0].spanId };
    placed.push({ code, level, message, fix, count: affected.length || count, first });
  }
  return placed;
}

function page(data: PageData): string {
  const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
  // The modules become one script, as a page from disk can load no other.
  const script = PAGE_MODULES.map((name) => read(`./page/${name}.js`))
    .join("\n")
    .replace(/^(import .*|export (?=\w)|\/\/# sourceMappingURL=.*)/gm, "");
  const style = read("../src/page/style.css");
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
