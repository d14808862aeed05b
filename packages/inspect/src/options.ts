import type { OptionNames } from "#common";
import type { Conventions } from "#model";
import type { Prices } from "#traces";
import type { Filters } from "./table/filters.js";
import type { TableOptions } from "./table/table.js";

export interface InspectOptions extends Filters, Pick<TableOptions, "onProgress"> {
  /** From code generated for your own registry. */
  conventions?: Conventions;
  /** US dollars for a million tokens, by model. They override the bundled list. */
  prices?: Prices;
}

export const INSPECT_OPTIONS: OptionNames<InspectOptions> = {
  where: true,
  errors: true,
  trace: true,
  since: true,
  conventions: true,
  prices: true,
  onProgress: true,
};
