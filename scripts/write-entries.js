import { writeFileSync } from "node:fs";
import { manifests } from "./entries.js";

for (const { path, text } of manifests()) writeFileSync(path, text);
