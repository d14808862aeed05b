import { isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { plural, printable, unlessEmpty } from "#common";
import { fingerprint } from "../baseline.js";
import { type FindingLevel, RULES } from "../catalogue/index.js";
import type { Example } from "../findings.js";
import { type Finding, fails, type Report } from "../report.js";
import { adviceOf, describeOutcome, describeSkipped, describeUnseen, placesOf } from "./text.js";

/** CI systems judge by level, so a warning that fails the run is shown as an error. */
function levelIn(report: Report, finding: Finding): FindingLevel {
  return fails(finding, report.failOn) ? "error" : finding.level;
}

function linesOf(finding: Finding): string[] {
  const times = finding.count > 1 ? ` (${plural(finding.count, "time")})` : "";
  return [finding.message + times, ...placesOf(finding), adviceOf(finding)].map(printable);
}

/** CI systems place a finding by its path from the repository's root, where they run the command. */
function pathOf(file: string): string {
  const near = relative(".", file);
  return near.startsWith("..") || isAbsolute(near) ? file : near.replaceAll(sep, "/");
}

const remarksOn = (report: Report) => [...describeSkipped(report), ...describeUnseen(report)];

const isInFile = (example: Example): example is Example & { file: string } =>
  example.file !== undefined && example.file !== "-";

export function formatGitHub(report: Report): string {
  // The runner also obeys `##[command]` anywhere in a line.
  const data = (text: string) => text.replaceAll("%", "%25").replaceAll("\n", "%0A").replaceAll("##[", "## [");
  const property = (text: string) => data(printable(text)).replaceAll(":", "%3A").replaceAll(",", "%2C");
  const annotations = report.findings.map((finding) => {
    const level = levelIn(report, finding);
    const first = finding.examples.find(isInFile);
    const place = first ? `file=${property(pathOf(first.file))},line=${first.line},` : "";
    return `::${level === "note" ? "notice" : level} ${place}title=${finding.code}::${data(linesOf(finding).join("\n"))}`;
  });
  const skipped = describeSkipped(report).map((text) => `::notice title=skipped::${data(text)}`);
  const unseen = describeUnseen(report).map((text) => `::notice title=coverage::${data(text)}`);
  return `${[...annotations, ...skipped, ...unseen, describeOutcome(report)].join("\n")}\n`;
}

export function formatSarif(report: Report): object {
  const codes = [...new Set(report.findings.map(({ code }) => code))];
  const rules = codes.map((id) => ({
    id,
    shortDescription: sarifMessage(RULES[id].summary),
    help: sarifMessage(RULES[id].fix),
    defaultConfiguration: { level: RULES[id].level },
  }));
  // Code scanning refuses a result with no location, so one about the whole run goes on the first file.
  const wholeRun = report.files.map(({ path }) => ({ file: path, line: 1 }));
  const results = report.findings.map((finding) => {
    const [first, ...others] = [
      ...finding.examples,
      ...(finding.examples.length === 0 ? wholeRun.slice(0, 1) : []),
    ].map(locationOf);
    return {
      ruleId: finding.code,
      ruleIndex: codes.indexOf(finding.code),
      level: levelIn(report, finding),
      message: sarifMessage(linesOf(finding).join("\n")),
      occurrenceCount: finding.count,
      locations: first ? [first] : [],
      relatedLocations: others.map((location, id) => ({ id, ...location })),
      partialFingerprints: { "cause/v1": fingerprint({ ...finding, about: finding.message }) },
    };
  });
  const remarks = remarksOn(report).map((text) => ({ level: "note", message: sarifMessage(text) }));
  const exitCode = report.passed ? 0 : 1;
  const invocations = [{ executionSuccessful: true, exitCode, toolExecutionNotifications: unlessEmpty(remarks) }];
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "spanwright", rules } }, invocations, results }],
  };
}

/** In SARIF, a single brace opens or closes a placeholder. */
function sarifMessage(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&") };
}

function locationOf({ file = "-", line = 1 }: Example): object {
  const path = pathOf(file);
  const uri = isAbsolute(path) ? pathToFileURL(path).href : path.split("/").map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } };
}

export function formatJUnit(report: Report): string {
  const failing = report.findings.filter((finding) => fails(finding, report.failOn));
  const cases = report.findings.map((finding) => {
    const text = linesOf(finding).map(xml).join("\n");
    const body = failing.includes(finding)
      ? `<failure type="${finding.code}" message="${xml(finding.message)}">${text}</failure>`
      : `<system-out>${finding.level}: ${text}</system-out>`;
    return `    <testcase classname="spanwright.${finding.code}" name="${xml(finding.message)}">${body}</testcase>`;
  });
  // Many readers take a suite without tests for a failure.
  const wasRead = `    <testcase classname="spanwright" name="The input holds spans"/>`;
  const remarks = remarksOn(report);
  const totals = `tests="${cases.length + 1}" failures="${failing.length}" errors="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="spanwright" ${totals}>`,
    `  <testsuite name="spanwright validate" ${totals}>`,
    wasRead,
    ...cases,
    ...(remarks.length > 0 ? [`    <system-out>${remarks.map(xml).join("\n")}</system-out>`] : []),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

const XML_ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** XML cannot hold a lone surrogate, U+FFFE or U+FFFF in any form. */
function xml(text: string): string {
  return printable(text).replace(/[&<>"\p{Cs}\ufffe\uffff]/gu, (character) => XML_ENTITIES[character] ?? "\ufffd");
}
