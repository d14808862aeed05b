import type { TurnFailedEventFields } from "#conventions";
import { attempt, errorType } from "#runtime";

type ErrorFields = Pick<TurnFailedEventFields, "errorMessage"> & { errorType: string };

/** Reads an error, or the `{ type, message }` that one becomes when it crosses from another process. */
export function errorFields(error: unknown): ErrorFields {
  if (typeof error === "string") return { errorType: errorType(error), errorMessage: error };
  // Anything may be thrown, even a value that throws when it is read.
  const [type, message] = attempt(() => [Object(error).type, Object(error).message]) ?? [];
  return {
    errorType: typeof type === "string" && !(error instanceof Error) ? type : errorType(error),
    errorMessage: typeof message === "string" ? message : undefined,
  };
}
