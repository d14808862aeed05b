// Fetched on use rather than imported, so that the rest of the package loads and bundles on any runtime.
export const fs = () => process.getBuiltinModule("node:fs");
export const path = () => process.getBuiltinModule("node:path");
