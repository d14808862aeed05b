import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { quick, timesAsLong } from "../measure.js";

const cwd = fileURLToPath(new URL("../peers/adapters", import.meta.url));
const node22 = join(cwd, "node_modules/.bin/node");

const CASES = [
  ["openai", "a call", {}],
  ["openai", "a call with metrics", { metrics: true }],
  ["openai", "a call with 101 messages, captured", { messages: 101, content: true }],
  ["openai", "a stream of 20 chunks", { stream: true }],
  ["openai", "a stream of 1,000 chunks", { stream: true, chunks: 1000 }],
  ["ai", "generateText with a tool", {}],
  ["ai", "generateText with a tool and 101 messages, captured", { messages: 101, content: true }],
  ["ai", "streamText with a tool, 20 chunks", { stream: true }],
  ["ai", "streamText with a tool, 500 chunks", { stream: true, chunks: 500 }],
];

const describe = (micros) => `${micros.toFixed(1)} µs added`;

export default async function* () {
  if (!existsSync(node22)) execFileSync("npm", ["ci"], { cwd, stdio: "ignore" });
  for (const [library, title, work] of CASES) {
    const args = ["calls.js", library, JSON.stringify({ ...work, seconds: quick ? 0.2 : 5 })];
    const { bare: _, floor, adapter, middleware, ...peers } = JSON.parse(execFileSync(node22, args, { cwd }));
    const [beside, lightest] = Object.entries(peers).toSorted(([, a], [, b]) => a - b)[0];
    const peer = describe(lightest) + (floor ? ` (a minimal span by hand: ${floor.toFixed(1)} µs)` : "");
    for (const [name, ours] of [
      [`\`${library}\` adapter`, adapter],
      ["Middleware", middleware],
    ]) {
      if (ours === undefined) continue;
      const row = { work: `${name}: ${title}`, beside, ours: describe(ours), peer };
      const verdict = timesAsLong(ours, lightest, work.content || work.stream ? 0.5 : 1);
      yield { ...row, ...verdict, ...((ours <= 0 || lightest <= 0) && { result: "within the noise", met: false }) };
    }
  }
}
