import type { TurnFailedEventFields } from "#conventions";
import { errorType } from "#runtime";

type ErrorFields = Pick<TurnFailedEventFields, "errorMessage"> & { errorType: string };

/** Reads an error, or the `{ type, message }` that one becomes when it crosses from another process. */
export function errorFields(error: unknown): ErrorFields {
  const { type, message } = typeof error === "string" ? { type: undefined, message: error } : Object(error);
  return {
    errorType: typeof type === "string" && !(error instanceof Error) ? type : errorType(error),
    errorMessage: typeof message === "string" ? message : undefined,
  };
}
