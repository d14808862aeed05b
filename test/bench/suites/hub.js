import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { AG2_PACKAGES, python } from "../../support/python.js";
import { alternate, quick, timesFaster, workFolder } from "../measure.js";

/** Runs one side in a new process and a new store. Nothing is warmed up, so short runs pay for compiling. */
function microsEach(program, script, work, count) {
  const folder = mkdtempSync(join(workFolder, "hub-"));
  try {
    const args = [fileURLToPath(new URL(script, import.meta.url)), work, String(count), folder];
    return { micros: Number(execFileSync(program, args, { encoding: "utf8" })) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const WORK = {
  envelopes: { title: "time added per envelope", describe: (micros) => `${micros.toFixed(1)} µs` },
  records: { title: "records written", describe: (micros) => `${Math.round(1e6 / micros).toLocaleString("en")}/s` },
};

export default async function* () {
  const interpreter = await python("ag2", AG2_PACKAGES);
  for (const [work, { title, describe }] of Object.entries(WORK)) {
    for (const count of quick ? [2000] : [500_000]) {
      const { ours, peer } = await alternate({
        ours: () => microsEach(process.execPath, "../hub-load.js", work, count),
        // Python compiles nothing, so its rate is the same over fewer.
        peer: () => microsEach(interpreter, "../peers/ag2/hub.py", work, 2000),
      });
      yield {
        work: `Hub, mirror on: ${title}, over ${count.toLocaleString("en")}`,
        beside: "Python AG2's hub",
        ours: describe(ours.micros),
        peer: describe(peer.micros),
        ...timesFaster(ours.micros, peer.micros, 20),
      };
    }
  }
}
