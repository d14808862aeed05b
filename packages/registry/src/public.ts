export { type Diagnostic, type DiagnosticCode, type LoadOptions, loadRegistry, RegistryError } from "./index.js";
