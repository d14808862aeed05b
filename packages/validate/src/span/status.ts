import {
  AG2_NETWORK_OUTCOME_VALUE_FAILED,
  ATTR_AG2_NETWORK_DISPATCH_FAILURES,
  ATTR_AG2_NETWORK_OUTCOME,
  ATTR_ERROR_TYPE,
  ATTR_EXCEPTION_ESCAPED,
} from "#conventions/constants";
import type { SpanType } from "#model";
import type { SpanEvent, SpanRecord } from "#records/core";
import { type Fault, quote } from "../findings.js";

const SIGNS_OF_FAILURE: [key: string, showsFailure: (value: unknown) => boolean][] = [
  [ATTR_ERROR_TYPE, (type) => type !== undefined],
  [ATTR_AG2_NETWORK_OUTCOME, (outcome) => outcome === AG2_NETWORK_OUTCOME_VALUE_FAILED],
  [ATTR_AG2_NETWORK_DISPATCH_FAILURES, (count) => typeof count === "number" && count > 0],
];

const STRAY_MESSAGE: Fault = {
  code: "status-mismatch",
  about: "status_message",
  message: "There is a status message, but the status is not ERROR.",
};

function unmarked(attribute: string): Fault {
  return {
    code: "status-mismatch",
    attribute,
    message: `${quote(attribute)} shows a failure, but the status is not ERROR.`,
  };
}

/** Python writes the flag as text. */
const hasEscaped = ({ attributes: { [ATTR_EXCEPTION_ESCAPED]: escaped } }: SpanEvent) =>
  escaped === true || escaped === "True";

/** Looks for a sign of failure on a span whose status is not ERROR. */
export function createFailureCheck(type: SpanType): (record: SpanRecord) => Fault | undefined {
  const signs = SIGNS_OF_FAILURE.filter(
    ([sign]) => sign === ATTR_ERROR_TYPE || type.attributes.some(({ key }) => key === sign),
  );
  return ({ attributes, events, status, status_message }) => {
    if (status === "ERROR") return undefined;
    for (const [key, showsFailure] of signs) if (showsFailure(attributes[key])) return unmarked(key);
    if (events.some(hasEscaped)) return unmarked(ATTR_EXCEPTION_ESCAPED);
    return status_message ? STRAY_MESSAGE : undefined;
  };
}
