export {
  type Diagnostic,
  type DiagnosticCode,
  type LoadOptions,
  loadRegistry,
  type Policy,
  type PolicyContext,
  RegistryError,
} from "./index.js";
