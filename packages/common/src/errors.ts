/** The job cannot be done as asked. The message names the cause and the way out, so no stack trace is shown. */
export class UserError extends Error {
  override name = "UserError";
}
