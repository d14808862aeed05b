import type { Command } from "commander";

export const ExitStatus = { passed: 0, found: 1, unable: 2 } as const;

/** The flags that every command takes. */
export interface CommonFlags {
  registry?: string;
  /** Folders to use for the registry's dependencies, by name or schema URL. */
  dependency?: Record<string, string>;
}

/** What each file in `commands/` exports. */
export interface CommandModule {
  /** Adds the description, arguments and flags. */
  declare(command: Command): void;
  /** Gives the exit status. */
  run(flags: CommonFlags, ...operands: unknown[]): Promise<number>;
}
