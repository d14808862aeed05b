import { relative } from "node:path";

/** Names what was skipped, which a count alone hides. With `FAIL_ON_SKIP` set, a skip fails the run. */
export default class SkipReporter {
  onInit(vitest) {
    this.vitest = vitest;
  }

  onTestRunEnd(modules, _errors, outcome) {
    if (outcome !== "passed" || this.vitest.config.testNamePattern) return;
    const lines = modules.flatMap((module) => {
      const tests = [...module.children.allTests("skipped")];
      const names = new Set(tests.map((test) => test.fullName.split(" > ")[0]));
      return [...names].map((name) => `  ${relative(".", module.moduleId)}: ${name}`);
    });
    if (lines.length === 0) return;
    const why = "They need upstream's models or the frameworks' recordings in ../shared, or else Linux or root";
    this.vitest.logger.log(`Skipped tests. ${why}:\n${lines.join("\n")}\n`);
    if (process.env.FAIL_ON_SKIP) process.exitCode = 1;
  }
}
