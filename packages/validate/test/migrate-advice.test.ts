import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { migrateFiles } from "#shims/migrate";
import { scratch } from "../../../test/support/paths.js";
import { validateFiles } from "../dist/index.js";
import { chat, check, OTHER_TRACE, PROVIDER, stamp } from "./fixtures.js";
import { RECORD_CASES } from "./record-cases.js";
import { RELATION_CASES } from "./relation-cases.js";
import { SIGNAL_CASES } from "./signal-cases.js";
import { SPAN_CASES } from "./span-cases.js";

const advisesMigrate = ({ fix }) => /\bmigrate\b/.test(fix);

describe.each(Object.entries({ ...RECORD_CASES, ...SPAN_CASES, ...RELATION_CASES, ...SIGNAL_CASES }))(
  "%s",
  (code, { fails }) => {
    it("recommends migrate only where that removes the finding", async () => {
      for (const [name, example] of Object.entries(fails)) {
        const { input, options = {} } = example.options ? example : { input: example };
        const { findings, files } = await check(input, options);
        expect(
          findings.map((finding) => finding.code),
          name,
        ).toContain(code);
        for (const { code: advised, attribute, fix } of findings.filter(advisesMigrate)) {
          const output = join(scratch(), "out.jsonl");
          const to = /migrate --to ([^`\s]+)/.exec(fix)?.[1] ?? "1.41";
          await migrateFiles([files[0].path], { to, stripContent: fix.includes("--strip-content"), output });
          const after = await validateFiles([output], options);
          expect(after.findings, name).not.toContainEqual(expect.objectContaining({ code: advised, attribute }));
        }
      }
    });
  },
);

describe("an old key", () => {
  const old = (more, fields) => chat({ [PROVIDER]: undefined, "gen_ai.system": "openai", ...more }, fields);

  it("gets the command that renames it", async () => {
    const { findings } = await check(old(), { semconv: "0.1.0" });
    expect(findings).toMatchObject([{ fix: expect.stringContaining("`spanwright migrate --to 0.1.0`") }]);
  });

  it("gets none if some span's stamp says that it is converted already", async () => {
    const { findings } = await check([old(), old(stamp("gen-ai@1.41"), { n: 2, trace_id: OTHER_TRACE })], {
      semconv: "1.41",
    });
    expect(findings).toMatchObject([{ code: "renamed-attribute", count: 2 }]);
    expect(findings.filter(advisesMigrate)).toEqual([]);
  });
});
