/** The job cannot be done as asked. The message names the cause and the way out, so no stack trace is shown. */
export class UserError extends Error {
  override name = "UserError";
}

/** What to throw for an error of the system, such as a full disk, whose own message would not name the file. */
export function writeFailure(name: string, error: unknown): unknown {
  if (!(error instanceof Error && "syscall" in error)) return error;
  const [reason] = error.message.split(",");
  return new UserError(`${name} cannot be written (${reason}).`, { cause: error });
}
