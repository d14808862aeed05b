import { type Command, Option } from "commander";

export const ExitStatus = { passed: 0, found: 1, unable: 2 } as const;

/** What each file in `commands/` exports. */
export interface CommandModule {
  /** Adds the description, arguments and flags. */
  declare(command: Command): void;
  /** Gives the exit status. */
  run(flags: object, ...operands: unknown[]): Promise<number>;
}

export function formatOption(...more: string[]): Option {
  return new Option("--format <format>", "how to report").choices(["text", "json", ...more]);
}

/** A result as JSON if that format was asked for, and otherwise as `asText` words it. */
export function formatted<Result>(
  format: string | undefined,
  result: Result,
  asText: (result: Result) => string,
): string {
  return `${format === "json" ? JSON.stringify(result, null, 2) : asText(result).trimEnd()}\n`;
}
