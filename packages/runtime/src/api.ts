// One import for the whole runtime, since a bundler repeats each import of an external package.
import * as api from "@opentelemetry/api";

export { api };
