// One import for all that a builder loads, since a bundler repeats each import of an external package.
import * as api from "@opentelemetry/api";

export { api };
