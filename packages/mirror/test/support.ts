import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import { onTestFinished, vi } from "vitest";
import { MirrorProcessor } from "#mirror";

/** A real tracer whose spans go to the store. */
export function mirrorTo(store, options = {}) {
  const processor = new MirrorProcessor(store);
  const tracer = new BasicTracerProvider({ spanProcessors: [processor], ...options }).getTracer("test");
  return { processor, emit: (name, attributes = {}) => tracer.startSpan(String(name), { attributes }).end() };
}

/** Oldest first. */
export function mirrorFiles(folder) {
  const names = readdirSync(join(folder, "telemetry")).filter((name) => name.endsWith(".jsonl"));
  return names.sort().map((name) => join(folder, "telemetry", name));
}

export function mirrorLines(folder) {
  return mirrorFiles(folder).flatMap((file) => readFileSync(file, "utf8").split("\n").filter(Boolean));
}

export const mirrorRecords = (folder) => mirrorLines(folder).map((line) => JSON.parse(line));
export const mirrorNames = (folder) => mirrorRecords(folder).map(({ name }) => name);
export const numbered = (count) => Array.from({ length: count }, (_, index) => String(index));

/** Collects what would be shown to the user. */
export function captureWarnings() {
  const warnings = [];
  const spy = vi.spyOn(console, "warn").mockImplementation((message) => warnings.push(String(message)));
  onTestFinished(() => spy.mockRestore());
  return warnings;
}
