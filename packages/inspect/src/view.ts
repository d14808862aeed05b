import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { UserError } from "#common";
import { withRereadable, writeWhole } from "#records";
import type { InspectOptions } from "./options.js";
import { loadRun } from "./run/load.js";
import type { PageData, PageFinding, Run } from "./run/types.js";

const MAX_SPANS = 100_000;
const MAX_PAGE_LENGTH = 256 * 2 ** 20;

/** The page's script, each module after those that it needs at load. */
const PAGE_MODULES = ["figures", "dom", "list", "places", "details", "waterfall", "sequence", "summary", "main"];

export interface ViewOptions extends InspectOptions {
  /** Include prompts, replies, tool values, error text and the text of undeclared attributes. */
  content?: boolean;
}

/** Writes one self-contained HTML page, and gives the number of spans on it. */
export async function writeView(inputs: string[], path: string, options: ViewOptions = {}): Promise<number> {
  const { content = false, conventions } = options;
  const existing = (file: string) => existsSync(file) && realpathSync(file);
  if (existing(path) && inputs.map(existing).includes(existing(path))) {
    throw new UserError(`${path} is an input, and the page would replace it. Choose another name.`);
  }
  return withRereadable(inputs, async (files) => {
    const run = await loadRun(files, options, { content, attributes: true }, MAX_SPANS);
    const { validateFiles } = await import("#validate");
    const report = await validateFiles(files, { conventions, maxExamples: Number.POSITIVE_INFINITY });
    const findings = placeFindings(run, report.findings);
    const html = page({ ...run, findings, content, title: inputs.map((input) => basename(input)).join(", ") });
    await writeWhole(path, (output) => output.write(html));
    return run.traces.reduce((sum, { spans }) => sum + spans.length, 0);
  });
}

/** Puts each finding on its spans, and gives those that concern the spans shown or no span at all. */
function placeFindings(
  { traces }: Run,
  findings: (PageFinding & { examples: { spanId?: string }[] })[],
): PageFinding[] {
  const spans = new Map(traces.flatMap(({ spans }) => spans.map((span) => [span.spanId, span])));
  const placed: PageFinding[] = [];
  for (const { code, level, message, fix, count, examples } of findings) {
    const affected = new Set(examples.flatMap(({ spanId }) => spans.get(spanId ?? "") ?? []));
    if (affected.size === 0 && examples.some(({ spanId }) => spanId)) continue;
    for (const span of affected) span.findings = [...(span.findings ?? []), placed.length];
    placed.push({ code, level, message, fix, count: affected.size || count });
  }
  return placed;
}

function page({ traces, ...rest }: PageData): string {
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
<script type="application/json" id="run">{"traces":[${traceList(traces)}],${embed(rest).slice(1)}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}

function traceList(traces: Run["traces"]): string {
  let list = "";
  for (const trace of traces) {
    list += `${list && ","}${embed(trace)}`;
    if (list.length <= MAX_PAGE_LENGTH) continue;
    throw new UserError(
      "The page would pass 256 MiB. Leave out --content, or choose fewer spans with --trace, --where, --errors or --since.",
    );
  }
  return list;
}

/** JSON that cannot close the element that holds it. */
function embed(value: unknown): string {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}
