import { afterAll, beforeAll, beforeEach } from "vitest";
import { startModelServer } from "./mock-model/server.js";

export { ANSWER, ANTHROPIC_USAGE, MARK, OPENAI_USAGE, RESPONSE_MODEL } from "./mock-model/script.js";

/** The mock model for the tests of one file, reset before each. */
export function useModelServer() {
  let server: Awaited<ReturnType<typeof startModelServer>>;
  beforeAll(async () => {
    server = await startModelServer();
  });
  beforeEach(() => server.reset());
  afterAll(() => server.close());
  return {
    url: (scenario) => server.url(scenario),
    get requests() {
      return server.requests;
    },
    get billed() {
      return server.billed;
    },
  };
}
