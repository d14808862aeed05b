import type { SpanIndex } from "#records";
import type { RuleCode } from "../catalogue/index.js";
import { causeOf, excuses, type Tally } from "../findings.js";
import type { Sighting } from "../span/checker.js";
import { checkNestedCalls, checkSiblingCalls } from "./calls.js";
import { Forest } from "./forest.js";
import { checkLinks } from "./links.js";
import { checkIds, checkParentsExist, checkParentTypes, checkRoots, checkStarts } from "./parents.js";
import { checkConversations, checkRollups } from "./runs.js";
import type { FactTable } from "./table.js";

/** Each involves several spans alike, so it is one cause whatever their types. */
const OF_NO_ONE_TYPE: RuleCode[] = ["duplicate-id", "parent-cycle"];

/** Applies the rules between spans, over all inputs together. It uses up the table's token counts. */
export function checkRelations(index: SpanIndex, table: FactTable, tally: Tally<Sighting>): void {
  const forest = new Forest(index, table, (row, fault) => {
    const { lineage, deviations } = table.profileOf(row);
    const known = deviations.find((deviation) => excuses(deviation, fault));
    const cause = causeOf(fault, OF_NO_ONE_TYPE.includes(fault.code) ? undefined : lineage[0], undefined, known);
    tally.add(cause, () => ({ row, spanId: index.spanId(row) }));
  });
  checkIds(forest);
  checkParentsExist(forest);
  forest.cutCycles();
  checkRoots(forest);
  checkStarts(forest);
  checkParentTypes(forest);
  checkLinks(forest);
  checkRollups(forest);
  checkConversations(forest);
  checkNestedCalls(forest);
  checkSiblingCalls(forest, table.inputTokens.values);
}
