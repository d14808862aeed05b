import { warnOnce } from "./report.js";

/** Every option of a function. Unlike a list, it does not compile when an option is left out. */
export type OptionNames<Options> = Record<keyof Options, true>;

const plainSpelling = (name: string) => name.replace(/[-_]/g, "").toLowerCase();

/**
 * Warns once of each option that is not among `names`, since telemetry must not throw into the application.
 * It gives the other options, so that the function which gets them next does not warn again.
 */
export function knownOptions<Options extends object>(options: Options, names: OptionNames<Options>): Options {
  const known = { ...options };
  for (const name in known) {
    if (Object.hasOwn(names, name)) continue;
    delete known[name];
    const likely = Object.keys(names).find((candidate) => plainSpelling(candidate) === plainSpelling(name));
    const hint = likely ? `Did you mean "${likely}"?` : `The options are ${Object.keys(names).join(", ")}.`;
    warnOnce(`There is no option ${JSON.stringify(name)}, so it is ignored. ${hint}`);
  }
  return known;
}
