import { UserError } from "./errors.js";
import { didYouMean } from "./hints.js";
import { printable } from "./text.js";

/** Every option of a function. Unlike a list, it does not compile when an option is left out. */
export type OptionNames<Options> = Record<keyof Options, true>;

/** A misspelt option would otherwise be ignored, and with it a check that the caller relies on. */
export function refuseUnknownOptions<Options extends object>(options: Options, known: OptionNames<Options>): void {
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(known, name));
  if (unknown === undefined) return;
  const names = Object.keys(known);
  const hint = didYouMean(unknown.replace(/[-_]/g, ""), names, `The options are ${names.join(", ")}.`);
  throw new UserError(`There is no option "${printable(unknown)}". ${hint}`);
}
