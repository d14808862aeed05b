// Usage: npm run bench -- [SUITE...] [--quick]
// A suite's default export is an async generator of rows: { work, beside, ours, peer, result, goal, met }.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { quick } from "./measure.js";

const available = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.js$/, ""));
const chosen = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
const unknown = chosen.find((name) => !available.includes(name));
if (unknown) throw new Error(`There is no suite "${unknown}". Choose from: ${available.join(", ")}.`);

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}\n`);
if (!quick) console.log("| Work | Beside | Ours | Theirs | Result | Goal |\n|---|---|---|---|---|---|");
for (const name of chosen.length > 0 ? chosen : available) {
  const { default: rows } = await import(`./suites/${name}.js`);
  for await (const { work, beside, ours, peer, result, goal, met } of rows()) {
    // Figures from shrunken inputs would mean nothing.
    if (quick) console.log(`ran: ${work}`);
    else console.log(`| ${[work, beside, ours, peer, result, `${goal}: ${met ? "met" : "**missed**"}`].join(" | ")} |`);
  }
}
