import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { bin, succeed } from "../support/cli.js";
import { startJaeger } from "../support/jaeger.js";
import { recording, scratch } from "../support/paths.js";
import { AG2_PACKAGES, python } from "../support/python.js";
import { recordsIn } from "../support/records.js";

const idsOf = ({ trace_id, span_id, parent_span_id, name, links }) => ({
  ids: [trace_id, span_id, parent_span_id, name],
  links: links.map((link) => [link.trace_id, link.span_id]),
});
const detailsOf = ({ start, end, attributes, links }) => ({
  start,
  end,
  attributes,
  links: links.map((link) => link.attributes),
});

// Opt-in, because building Jaeger takes minutes.
describe("a real Jaeger", () => {
  let jaeger: Awaited<ReturnType<typeof startJaeger>>;
  beforeAll(async () => {
    jaeger = await startJaeger();
    return jaeger.stop;
  });

  /** Saves Jaeger's answer for each of the records' traces, and reads those files. */
  async function query(records, path) {
    const folder = scratch();
    for (const id of new Set(records.map(({ trace_id }) => trace_id))) {
      const response = await fetch(`${jaeger.api}/${path(id)}`);
      expect(response.status).toBe(200);
      writeFileSync(join(folder, id), await response.text());
    }
    return recordsIn(folder);
  }

  async function expectJaegerToHold(input) {
    const records = await recordsIn(input);
    expect(records.flatMap(({ links }) => links)).not.toEqual([]);
    const exact = await query(records, (id) => `v3/traces/${id}?raw_traces=true`);
    expect(exact.map(idsOf)).toEqual(records.map(idsOf));
    expect(exact.map(detailsOf)).toEqual(records.map(detailsOf));
    expect((await query(records, (id) => `traces/${id}`)).map(idsOf)).toEqual(records.map(idsOf));
  }

  const replay = (input) => succeed(process.execPath, [bin, "replay", input, "--endpoint", jaeger.endpoint]);

  test("returns the example hub's live traces", async () => {
    const store = scratch();
    await succeed(process.execPath, ["examples/hub/main.js", store], {
      env: { OTEL_EXPORTER_OTLP_ENDPOINT: jaeger.endpoint },
    });
    await expectJaegerToHold(store);
  });

  test("returns the replayed mirror of Python AG2's hub", async () => {
    const store = scratch();
    await succeed(await python("ag2", AG2_PACKAGES), ["test/integration/ag2/consult.py", store]);
    await replay(store);
    await expectJaegerToHold(store);
  });

  test.each(["discussion", "identity", "tasks"])("returns the replayed %s mirror", async (name) => {
    const mirror = recording(`ag2/${name}.mirror.jsonl`);
    await replay(mirror);
    await expectJaegerToHold(mirror);
  });
});
