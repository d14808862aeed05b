import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { succeed } from "./cli.js";
import { root } from "./paths.js";

/** Packs the checkout as it is built, and gives the tarball's path. */
export async function pack(folder) {
  const output = await succeed("npm", ["pack", "--ignore-scripts", "--json", "--pack-destination", folder], {
    cwd: root,
  });
  return join(folder, JSON.parse(output.slice(output.indexOf("[")))[0].filename);
}

/** Makes `folder` an npm project with these packages installed. */
export async function installInto(folder, packages) {
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "app", private: true, type: "module" }));
  await succeed("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", ...packages], { cwd: folder });
}
