import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import timers from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { toOtlpLine } from "#records";
import { replay } from "#records/http";
import { spanwright } from "../../../test/support/cli.js";
import { dataPoints, fileOf, folderOf, logRecords, mirror, span } from "./support.js";

/** A back end that gives these answers in turn, and then 200. An answer is `[status, headers, body]` or a handler. */
async function backEnd(...answers) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await buffer(request) });
    const answer = answers.shift() ?? [200];
    if (typeof answer === "function") answer(response);
    else response.writeHead(answer[0], { "content-type": "application/json", ...answer[1] }).end(answer[2] ?? "{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { endpoint: `http://127.0.0.1:${server.address().port}`, requests };
}

/** Makes each wait between tries end at once, and lists how long it was to be. */
function skipWaits() {
  const waits = [];
  const spy = vi.spyOn(timers, "setTimeout").mockImplementation(async (ms) => void waits.push(ms));
  onTestFinished(() => spy.mockRestore());
  return waits;
}

const spansIn = ({ body }) =>
  JSON.parse(body).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans));
const three = () => [fileOf(mirror(span(1), span(2), span(3)))];

test("spans go in batches, once each, under a service's name", async () => {
  const { endpoint, requests } = await backEnd();
  const report = await replay([...three(), ...three()], { endpoint, batchSize: 2, env: { OTEL_SERVICE_NAME: "hub" } });
  expect(report).toMatchObject({ sent: 3, requests: 2, rejected: 0, unsent: 0 });
  expect(requests.map(spansIn)).toMatchObject([
    [{ startTimeUnixNano: "1798895497206032000" }, {}],
    [{ spanId: span(3).span_id }],
  ]);
  expect(String(requests[0].body)).toContain('{"key":"service.name","value":{"stringValue":"hub"}}');
});

test.each([
  ["/", "/v1/traces"],
  ["/api/public/otel", "/api/public/otel/v1/traces"],
  ["/ingest/spans", "/ingest/spans"],
  ["/v1/traces?tenant=a", "/v1/traces?tenant=a"],
])("the endpoint %s is posted to at %s", async (path, url) => {
  const { endpoint, requests } = await backEnd();
  await replay(three(), { endpoint: endpoint + path, env: {} });
  expect(requests).toMatchObject([{ url }]);
});

test("headers come from the standard variables, and no message shows them", async () => {
  const { endpoint, requests } = await backEnd([401, {}, '{"message": "bad key c2VjcmV0=="}']);
  const env = {
    OTEL_EXPORTER_OTLP_HEADERS: "Authorization=Basic%20c2VjcmV0==, team = a,",
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: " ",
  };
  await expect(replay(three(), { endpoint, env })).rejects.toThrow("401 Unauthorized: bad key …. Check the key");
  expect(requests).toMatchObject([{ headers: { authorization: "Basic c2VjcmV0==", team: "a" } }]);
  await expect(replay(three(), { endpoint, env: { OTEL_EXPORTER_OTLP_HEADERS: "a=b,key=x%0Ay" } })).rejects.toThrow(
    /^Entry 2 of OTEL_EXPORTER_OTLP_HEADERS is not a valid header/,
  );
});

test("the headers for traces replace the general ones, which may be another back end's", async () => {
  const { endpoint, requests } = await backEnd();
  const env = { OTEL_EXPORTER_OTLP_HEADERS: "other-key=a", OTEL_EXPORTER_OTLP_TRACES_HEADERS: "own-key=b" };
  await replay(three(), { endpoint, env });
  expect([requests[0].headers["own-key"], requests[0].headers["other-key"]]).toEqual(["b", undefined]);
});

test("a key is not shown in a partial success either, nor where a long message is cut", async () => {
  const env = { OTEL_EXPORTER_OTLP_HEADERS: "key=SECRET-VALUE" };
  const partial = JSON.stringify({ partialSuccess: { errorMessage: "SECRET-VALUE is over quota" } });
  const long = JSON.stringify({ message: `${"-".repeat(294)}SECRET-VALUE` });
  const { endpoint } = await backEnd([200, {}, partial], [400, {}, long]);
  expect(await replay(three(), { endpoint, env })).toMatchObject({ messages: ["… is over quota"] });
  await expect(replay(three(), { endpoint, env })).rejects.toThrow("---…. 0 spans");
});

test("fields that OTLP does not define are not sent", async () => {
  const { endpoint, requests } = await backEnd();
  const events = [{ at: span().start, name: "retry", attributes: {}, own: 1 }];
  await replay([fileOf(mirror(span(1, { events, scope: { name: "a", own: 1 }, own: 1 })))], { endpoint, env: {} });
  expect(spansIn(requests[0])).toMatchObject([{ events: [{ name: "retry" }] }]);
  expect(String(requests[0].body)).not.toContain('"own"');
});

test("throttling and dropped connections are retried, after as long as the back end asks", async () => {
  const waits = skipWaits();
  const { endpoint, requests } = await backEnd([429, { "retry-after": "1" }], (response) => response.destroy(), [503]);
  expect(await replay(three(), { endpoint, env: {} })).toMatchObject({ sent: 3, requests: 1, retries: 3 });
  expect(waits).toEqual([1000, expect.closeTo(500, -2.4), expect.closeTo(1000, -2.7)]);
  expect(new Set(requests.map(({ body }) => String(body))).size).toBe(1);
});

test("a back end that does not answer in time is tried again", async () => {
  const { endpoint, requests } = await backEnd(() => {});
  expect(await replay(three(), { endpoint, env: { OTEL_EXPORTER_OTLP_TIMEOUT: "500" } })).toMatchObject({ sent: 3 });
  expect(requests.length).toBeGreaterThan(1);
});

test.each([
  [[400], "400 Bad Request"],
  [[500], "500 Internal Server Error"],
  [[307, { location: "/other" }], "Redirects are not followed"],
  [[503, { "retry-after": "3600" }], "503 Service Unavailable"],
  [[200, { "content-type": "text/html" }, "<html>"], "a web page"],
])("%j is final, and the error says how far it got", async (answer, cause) => {
  const { endpoint, requests } = await backEnd([200], answer);
  await expect(replay(three(), { endpoint, batchSize: 2, env: {} })).rejects.toThrow(
    new RegExp(`${cause}.*2 spans had been sent`),
  );
  expect(requests).toHaveLength(2);
});

test("a back end that takes only protobuf gets it, and its partial success is read", async () => {
  const rejectedTwo = Buffer.from("0a06080212026e6f", "hex");
  const { endpoint, requests } = await backEnd([415], [200, { "content-type": "application/x-protobuf" }, rejectedTwo]);
  expect(await replay(three(), { endpoint, env: {} })).toMatchObject({ sent: 3, rejected: 2, messages: ["no"] });
  expect(requests.map(({ headers }) => headers["content-type"])).toEqual([
    "application/json",
    "application/x-protobuf",
  ]);
});

test("partial success and what could not be sent are reported, with exit status 1", async () => {
  const partial = JSON.stringify({ partialSuccess: { rejectedSpans: "1", errorMessage: "too old\u001b[2J" } });
  const { endpoint, requests } = await backEnd([200, {}, partial]);
  const file = fileOf(`${toOtlpLine([span(1), span(2), span(3, { span_id: "short" })])}\n{torn`);
  const { status, stdout } = await spanwright(["replay", file, "--endpoint", endpoint]);
  expect([status, requests.map((request) => spansIn(request).length)]).toEqual([1, [2]]);
  expect(stdout).toMatch(
    /rejected 1 span.*too old\\u001b.*input:1: an id is not valid.*input:2: the line is not valid/s,
  );
});

test("there is no default endpoint, not even the environment's", async () => {
  const { endpoint, requests } = await backEnd();
  const options = { env: { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint }, cwd: folderOf({}) };
  expect(await spanwright(["replay", ...three()], options)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--endpoint"),
  });
  await expect(replay(three(), { endpoint: endpoint.slice("http://".length) })).rejects.toThrow("http or https URL");
  expect(requests).toEqual([]);
});

test("a path that the back end does not know is tried as a base URL", async () => {
  const { endpoint, requests } = await backEnd([404]);
  await replay(three(), { endpoint: `${endpoint}/team`, batchSize: 2, env: {} });
  expect(requests.map(({ url }) => url)).toEqual(["/team", "/team/v1/traces", "/team/v1/traces"]);
});

test("a run that failed resumes where its message says, whatever the batch size", async () => {
  const { endpoint, requests } = await backEnd([200], [500]);
  const failed = await spanwright(["replay", ...three(), "--endpoint", endpoint, "--batch-size", "1"]);
  const resumed = await spanwright([
    "replay",
    ...three(),
    "--endpoint",
    endpoint,
    .../--skip \d+/.exec(failed.stderr)[0].split(" "),
  ]);
  expect([failed.status, resumed.status]).toEqual([2, 0]);
  expect(spansIn(requests[2]).map(({ spanId }) => Number(spanId))).toEqual([2, 3]);
});

function allSignals() {
  const lines = [logRecords, dataPoints].map((records) => toOtlpLine(fc.sample(records, { seed: 1, numRuns: 2 })));
  return [fileOf(`${lines.join("\n")}\n${mirror(span())}`)];
}

test("each signal goes to its own path, with no key that is meant for another back end", async () => {
  const { endpoint, requests } = await backEnd();
  const env = {
    OTEL_EXPORTER_OTLP_HEADERS: "key=general",
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: "key=traces",
    OTEL_EXPORTER_OTLP_LOGS_HEADERS: "key=logs",
    OTEL_EXPORTER_OTLP_METRICS_HEADERS: "key=other",
    OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: "https://other.invalid/v1/metrics",
  };
  const report = await replay(allSignals(), { endpoint: `${endpoint}/otel/v1/traces`, env });
  expect(report).toMatchObject({ sent: 1, logRecords: 2, dataPoints: 2 });
  expect(requests.map(({ url, headers }) => `${url} ${headers.key}`)).toEqual([
    "/otel/v1/logs logs",
    "/otel/v1/metrics traces",
    "/otel/v1/traces traces",
  ]);
});

test("a back end for traces alone gets the spans, but one that takes nothing is a failure", async () => {
  const { endpoint } = await backEnd([404], [404], [200], [404]);
  expect(await replay(allSignals(), { endpoint, env: {} })).toMatchObject({
    sent: 1,
    unsupported: ["logs", "metrics"],
  });
  await expect(replay(allSignals(), { endpoint, signals: ["logs"], env: {} })).rejects.toThrow("/v1/logs failed");
});
