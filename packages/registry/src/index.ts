export type { LoadOptions } from "./dependencies.js";
export { type Diagnostic, type DiagnosticCode, RegistryError } from "./diagnostics.js";
export { formatSchema } from "./format/files.js";
export { loadRegistry, registryFolders } from "./load.js";
