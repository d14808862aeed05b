import { spanFile } from "../inputs.js";
import { alternate, bin, describeRun, quick, timeNode, timesAsLong } from "../measure.js";

export default async function* rows() {
  const files = [1e6, 1e7].map((spans) => spanFile({ shape: "agents", spans: quick ? spans / 1000 : spans }));
  for (const command of ["validate", "stats"]) {
    const [small, large] = files.map((file) => () => timeNode([bin, command, file]));
    const runs = await alternate({ small, large }, 1);
    const { result, met } = timesAsLong(runs.large.ms, runs.small.ms, 11);
    const row = { work: `\`${command}\`, 10M-record mirror`, beside: "1M records" };
    const goal = { result, goal: "at most 11x, under 1 GiB", met: met && runs.large.mib < 1024 };
    yield { ...row, ours: describeRun(runs.large), peer: describeRun(runs.small), ...goal };
  }
}
