import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { RecordWriter } from "#records";
import { spanwright, succeed } from "../support/cli.js";
import { launchChromium, openPage } from "../support/page.js";
import { recording, root, scratch } from "../support/paths.js";
import { call, mirrorFile, node, recordsOf, tool, turn, writeRecords } from "../support/span-files.js";

const browser = await launchChromium();
afterAll(() => browser.close());

const open = (...args) => openPage(browser, ...args);
const ag2 = (name) => recording(`ag2/${name}.otlp.jsonl`);
const vercel = recording("js-frameworks/vercel-ai-7.otlp.jsonl");

const section = (page, name) => page.getByRole("region", { name, exact: true });
const rows = (page, name) => page.getByRole("listbox", { name }).getByRole("option");
const openChannel = (page, number) => section(page, "Conversations").getByRole("link").nth(number).click();
const textsOf = async (locator) => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
const scrollTop = (locator) => locator.evaluate((element) => element.scrollTop);

/** The page draws a moment after a click or a key. */
const soon = (check) => vi.waitFor(check, { timeout: 10_000 });
const reads = (locator, texts) => soon(async () => expect(await textsOf(locator)).toEqual(texts));
const has = (locator, pattern) => soon(async () => expect((await textsOf(locator)).join(" ")).toMatch(pattern));
const showsSpan = (page, name) => reads(page.locator(".details h3"), [name]);

test("the summary has the groups of `stats`, and links to their spans and to the costliest and slowest calls", async () => {
  const page = await open(ag2("subagents"));
  for (const by of ["agent", "model", "tool"]) {
    const { groups } = JSON.parse(
      (await spanwright(["stats", ag2("subagents"), "--by", by, "--format", "json"])).stdout,
    );
    const named = groups.filter(({ key }) => key[by] !== null);
    expect(await section(page, `By ${by}`).locator("tbody tr").count()).toBe(named.length);
    for (const { key, spans, tokens } of named) {
      const row = section(page, `By ${by}`)
        .getByRole("row")
        .filter({ has: page.getByText(key[by], { exact: true }) });
      const cells = await textsOf(row.locator("[data-heading=spans], [data-heading=input], [data-heading=output]"));
      expect(cells).toEqual([spans, tokens?.input ?? "-", tokens?.output ?? "-"].map(String));
    }
  }
  await has(section(page, "By agent").locator("thead"), /spans turns failed turns p50/);
  await has(section(page, "By tool").getByRole("row", { name: /task_scout/ }), /154 83/);
  await section(page, "By agent").getByRole("link", { name: "checker" }).click();
  await has(page.locator("main header"), /agent checker 4 spans/);
  await page.goBack();

  await has(page.getByRole("region", { name: "Costliest calls" }).locator(".row").first(), /scout · 154 in, 83 out/);
  await section(page, "Slowest model calls").getByRole("link").first().click();
  await has(
    page.locator(".details"),
    /^chat gpt-4o-2024-07-18 .* duration 44.2ms tokens 109 in, 30 out (cost|span id)/,
  );
  await rows(page, "Spans").first().click();
  await has(page.locator(".details"), /692 in, 310 out, including .* the sub-agents scout, writer, checker/);
});

test("cost is shown and sorted by, and is a lower bound while a model has no price", async () => {
  const prices = join(scratch(), "prices.yaml");
  writeFileSync(prices, "small: { input: 1, output: 2 }\nlarge: { input: 100, output: 200 }\n");
  const of = (model, input) => call(input, 1000, [], { "gen_ai.request.model": model }, { name: `chat ${model}` });
  const file = mirrorFile(turn("cheap", [of("small", 50_000), of("mystery", 9)]), turn("dear", [of("large", 1000)]));
  const page = await open(file, ["--prices", prices]);
  await has(
    page.locator(".summary"),
    /\$0\.3520\+ cost, at least Cost is a lower bound: there is no price for mystery\./,
  );
  await reads(section(page, "By agent").locator("[data-heading=cost]"), ["$0.3000", "$0.0520+"]);
  await reads(section(page, "By model").locator("[data-heading=cost]"), ["$0.3000", "$0.0520", "?"]);
  await reads(section(page, "Costliest calls").getByRole("link"), ["chat large", "chat small", "chat mystery"]);
  await page.getByLabel("Sort by").selectOption("cost");
  await has(rows(page, "Traces").first(), /^invoke_agent dear .* \$0\.3000$/);
  await rows(page, "Traces").last().click();
  await has(page.locator(".details"), /cost at least \$0\.0520, as some models have no price/);
});

test("the waterfall's bars lie where its scale says", async () => {
  const late = { start: "2027-01-02T12:00:00.201Z", end: "2027-01-02T12:00:00.401Z" };
  const page = await open(mirrorFile(node("job", {}, [node("step", {}, [], late)], { ms: 500 })));
  await rows(page, "Traces").click();
  await reads(page.locator(".scale span"), ["0", "100ms", "200ms", "300ms", "400ms", "500ms"]);
  const middleOf = (text) =>
    page
      .locator(".scale")
      .getByText(text)
      .boundingBox()
      .then(({ x, width }) => x + width / 2);
  const bar = await page.locator(".bar").last().boundingBox();
  expect(bar.x).toBeCloseTo(await middleOf("200ms"), 0);
  expect(bar.x + bar.width).toBeCloseTo(await middleOf("400ms"), 0);
});

test("50,000 spans sort by time, duration and tokens, and only those in sight are drawn", async () => {
  const calls = Array.from({ length: 25_000 }, () => call(1, 1));
  const [slow, wordy] = [node("slow", {}, [], { ms: 90_000 }), turn("wordy", [call(90_000, 1)])];
  const page = await open(writeRecords(recordsOf([turn("a", [...calls, node("last")]), ...calls, slow, wordy])));
  for (const [order, first] of [
    ["duration", /^slow 90s/],
    ["tokens", /^invoke_agent wordy/],
    ["time", /^invoke_agent a /],
  ]) {
    await page.getByLabel("Sort by").selectOption(order);
    await has(rows(page, "Traces").first(), first);
  }
  await rows(page, "Traces").first().click();
  await page.keyboard.press("End");
  await showsSpan(page, "last");
  expect(await page.getByRole("option").count()).toBeLessThan(200);

  // Wherever a list is dragged to, rows are drawn there.
  await page.locator(".traces").evaluate((list) => list.scrollTo(0, list.scrollHeight / 2));
  const rowInSight = () => document.elementFromPoint(100, 600).closest("[role=option]")?.ariaPosInSet;
  await soon(async () => expect(Math.abs((await page.evaluate(rowInSight)) - 12_500)).toBeLessThan(200));
});

test("the diagram quotes each message, a turn's box opens that turn, and Back keeps the place", async () => {
  const page = await open(ag2("discussion"), ["--content"]);
  await openChannel(page, 0);
  await has(page.locator(".label").first(), /^ana → all Monolith or services\?$/);
  const lines = await textsOf(page.locator(".label"));
  expect(lines).toHaveLength(41);
  for (const line of lines.slice(1)) expect(line).toMatch(/^(\w+) → all Point \d+ from \1\.$/);

  const box = page.locator(".turn-box").nth(29);
  await box.scrollIntoViewIfNeeded();
  const before = await box.boundingBox();
  await box.click();
  await showsSpan(page, "invoke_agent cho");
  await page.goBack();
  await soon(async () => expect((await box.boundingBox()).y).toBeCloseTo(before.y, -1));
});

test("Back keeps the place in a list too long to draw", async () => {
  const page = await open(mirrorFile(...Array.from({ length: 2000 }, (_, at) => call(1, 1, [], {}, { ms: at }))));
  await section(page, "Slowest model calls").getByRole("link", { name: "Show all 2,000" }).click();
  await page.locator(".selection").evaluate((list) => list.scrollTo(0, 52 * 1000));
  const row = page.locator("#Selection-1003");
  const before = await row.boundingBox();
  await row.click();
  await has(page.locator(".details"), /duration 996ms/);
  await page.goBack();
  await soon(async () => expect((await row.boundingBox()).y).toBeCloseTo(before.y, -1));
});

test("in a narrow window, Back returns to the same place among the traces", async () => {
  const jobs = Array.from({ length: 500 }, (_, at) => node(`job ${at}`));
  const page = await open(mirrorFile(...jobs), [], { viewport: { width: 390, height: 800 } });
  await page.getByRole("link", { name: "Traces" }).click();
  await page.locator(".traces").evaluate((list) => list.scrollTo(0, 52 * 300));
  const row = page.locator("#Traces-303");
  const before = await row.boundingBox();
  await row.click();
  await showsSpan(page, "job 303");
  await page.goBack();
  await soon(async () => expect((await row.boundingBox()).y).toBeCloseTo(before.y, -1));
});

test("after a restart, a failed turn and its retry both show, in the one lane of their agent", async () => {
  const page = await open(ag2("restart"));
  await openChannel(page, 1);
  await reads(page.locator(".agents b"), ["…1ff32ddd", "bob"]);
  await has(page.locator(".turn-box"), /^✗ openai.InternalServerError 42.3ms 20.5ms 43 in, 45 out/);
  const [failed, retry] = await Promise.all([0, 1].map((at) => page.locator(".turn-box").nth(at).boundingBox()));
  expect(retry.y).toBeGreaterThanOrEqual(failed.y + failed.height);
});

test("failures stand out, are linked, open first and can be searched for", async () => {
  const page = await open(ag2("hub-faults"));
  await has(section(page, "Failures"), /✗ dispatch_failed · carol · ConnectionResetError/);
  expect(await section(page, "Failures").getByRole("link").count()).toBe(6);
  await openChannel(page, 1);
  const events = ["✗ envelope_rejected · bob · ProtocolError", "✗ turn_failed · bob · InternalServerError"];
  await reads(page.locator(".channel-event.failure"), events);

  await page.getByLabel("Failed only").check();
  await has(page.getByRole("status"), /^5 of 14/);
  await rows(page, "Traces").filter({ hasText: "3 spans" }).click();
  await has(page.locator(".details"), /^chat ✗ Failed: openai.InternalServerError/);
  await page.getByLabel("Failed only").uncheck();

  for (const [query, name] of [
    ["ConnectionResetError", "network.channel consulting"],
    ["ag2.network.dispatch_failures", "network.envelope ag2.msg.text"],
    ["gen_ai.operation.name=invoke_agent", "invoke_agent bob"],
    ["missing-parent", "agent.rule_set 18f6f5f6b0a62939907e0a0f58a1e171"],
  ]) {
    await page.getByRole("searchbox").fill(query);
    await has(page.getByRole("status"), /^1 of 14/);
    await rows(page, "Traces").click();
    await showsSpan(page, name);
  }
});

test("a tool's result is under its call, and JSON is indented", async () => {
  const page = await open(vercel, ["--content"]);
  await rows(page, "Traces").first().click();
  await rows(page, "Spans").nth(1).click();
  const toolCall = section(page, "Output").locator(".call");
  await has(toolCall, /^Tool call get_weather call_1_0 .* Result sunny CANARY_RESULT$/);
  expect(await toolCall.locator("pre").first().textContent()).toBe('{\n  "city": "CANARY_ARG"\n}');
  await reads(section(page, "Output").locator(".words"), ["It is sunny CANARY_OUTPUT"]);
  await toolCall.getByRole("link").click();
  await showsSpan(page, "execute_tool get_weather");
});

test("results find their calls by id, and media is shown as its type and size", async () => {
  const content = Buffer.alloc(30_000, 7).toString("base64");
  const calls = ["a", "b"].map((id) => ({ type: "tool_call", id, name: `tool_${id}` }));
  const results = ["b", "a", "lost"].map((id) => ({ type: "tool_call_response", id, response: `for ${id}` }));
  const messages = [
    { role: "user", parts: [{ type: "blob", modality: "image", mime_type: "image/png", content }] },
    { role: "assistant", parts: calls },
    { role: "tool", parts: results },
  ];
  const attributes = {
    "gen_ai.input.messages": JSON.stringify(messages),
    "app.photo": `data:image/gif;base64,${content}`,
  };
  const page = await open(mirrorFile(call(1, 1, [], attributes)), ["--content"]);
  await rows(page, "Traces").click();
  await reads(page.locator(".message"), [
    "user image/png, 30 kB",
    "assistant Tool call tool_a a Result for a Tool call tool_b b Result for b",
    "tool Tool result lost for lost",
  ]);
  await has(section(page, "Attributes"), /app.photo \[image\/gif, 30 kB\]/);
  expect(await page.content()).not.toContain(content.slice(0, 40));
});

test("a filtered page says so in every view, and another does not", async () => {
  const page = await open(ag2("discussion"), ["--where", "agent=ben"]);
  await has(page.getByRole("note"), /^Filtered by --where agent=ben: 12 of 46 traces/);
  await rows(page, "Traces").first().click();
  expect(await page.getByRole("note").isVisible()).toBe(true);
  expect(await (await open(ag2("discussion"))).getByRole("note").count()).toBe(0);
});

/** Text that runs out of the window or of its own box, or is squeezed into a sliver. */
function unreadableTexts() {
  const texts = document.createTreeWalker(document.getElementById("page"), NodeFilter.SHOW_TEXT);
  const found = [];
  while (texts.nextNode()) {
    const { parentElement: element, data } = texts.currentNode;
    if (!element.checkVisibility() || data.trim() === "" || element.closest("select")) continue;
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    const { left, right, width } = range.getBoundingClientRect();
    const isCut = element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1;
    if (left < -1 || right > innerWidth + 1 || isCut || (data.length > 12 && width < 40)) found.push(data);
  }
  return found;
}

test.each([390, 600, 900, 1150])("in a window %i pixels wide, all text can be read", async (width) => {
  for (const [name, trace] of [
    ["subagents", "invoke_agent lead"],
    ["discussion", "envelope"],
    ["hub-faults", "3 spans"],
  ]) {
    const page = await open(ag2(name), ["--content"], { viewport: { width, height: 800 } });
    const checkAfter = async (selector) => {
      await page.locator(selector).first().waitFor();
      expect(await page.evaluate(unreadableTexts), `${name} ${selector}`).toEqual([]);
    };
    await checkAfter(".cards");
    if (name !== "subagents") await openChannel(page, name === "discussion" ? 0 : 1).then(() => checkAfter(".moment"));
    await page.keyboard.press("/");
    await checkAfter(".traces");
    await rows(page, "Traces").filter({ hasText: trace }).first().click();
    await checkAfter(".details");
  }
});

test("each span of a finding can be reached, also where an id is repeated", async () => {
  const same = { span_id: "a".repeat(16) };
  const wrong = (name, extra) => call("many", 1, [], {}, { name, ...extra });
  const spans = [wrong("first"), call(1, 1, [], {}, { ...same, name: "sound" }), wrong("repeat", same), wrong("last")];
  // As OTLP they are all on one line.
  const file = join(scratch(), "run.otlp.jsonl");
  const writer = new RecordWriter("otlp");
  for (const record of recordsOf([turn("a", spans)])) writer.add(record);
  writeFileSync(file, writer.take());
  const page = await open(file);
  await page.locator(".item", { hasText: "wrong-type" }).getByRole("link", { name: "3 spans" }).click();
  await reads(rows(page, "Selection").locator(".name"), ["first", "repeat", "last"]);
  for (const name of ["last", "repeat"]) {
    await page.getByRole("link", { name, exact: true }).click();
    await showsSpan(page, name);
    if (name === "last") await page.goBack();
  }
  await page.reload();
  await showsSpan(page, "repeat");
  await page.getByRole("link", { name: "show the next" }).click();
  await showsSpan(page, "sound");
  expect(await page.locator(".details").textContent()).not.toContain("wrong-type");
});

test("a mistyped link gets a message", async () => {
  const page = await open(mirrorFile(node("job")));
  const trace = "1".padStart(32, "0");
  for (const [hash, message] of [
    ["trace/beef", /no trace beef\./],
    [`trace/${trace}/beef`, /no span beef in trace/],
    ["channel/%E0%A4%A", /no channel %E0%A4%A\./],
    ["spans/constructor", /no place called #spans\/constructor/],
    ["sumary", /no place called #sumary/],
  ]) {
    await page.goto(`${page.url().split("#")[0]}#${hash}`);
    await has(page.getByRole("alert"), message);
  }
  await page.reload();
  await page.getByRole("link", { name: "Go to the summary" }).click();
  await has(page.locator(".cards"), /^1 traces/);
});

test("another span's details start at the top", async () => {
  const many = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`app.n${at}`, at]));
  const page = await open(mirrorFile(tool("outer", [tool("inner", [], many)], many)));
  await rows(page, "Traces").click();
  const details = page.locator(".details");
  await details.evaluate((element) => element.scrollTo(0, 600));
  expect(await scrollTop(details)).toBe(600);
  await rows(page, "Spans").last().click();
  await showsSpan(page, "execute_tool inner");
  expect(await scrollTop(details)).toBe(0);
});

test("the keyboard alone gets from the search to a span, along its link, and through the conversation", async () => {
  const folder = scratch();
  await succeed(process.execPath, [join(root, "examples/hub/main.js"), folder]);
  const page = await open(join(folder, "telemetry/spans.jsonl"));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await press("/");
  await page.keyboard.type("invoke_agent");
  expect(await page.getByRole("status").textContent()).toBe("1 of 5 traces");
  await press("ArrowDown", "ArrowDown", "Enter");
  await showsSpan(page, "invoke_agent bob");

  await press("Home", "Tab", "Tab", "Enter");
  await showsSpan(page, "network.channel consulting");

  await page.getByRole("link", { name: "conversation" }).press("Enter");
  await expect.poll(() => page.locator(".agents b").allTextContents()).toEqual(["alice", "bob"]);
  expect(await page.locator(".arrow").count()).toBe(2);
  await press("Home", "ArrowDown", "Enter");
  await showsSpan(page, "network.envelope ag2.msg.text");
});

test("span text stays text", async () => {
  const markup = '</script><img src="missing.png" onerror="document.title=1"><!--';
  const messages = JSON.stringify([{ role: "user", parts: [{ type: "text", content: markup }] }]);
  const page = await open(
    mirrorFile(call(1, 1, [], { "gen_ai.input.messages": messages, [markup]: markup }, { name: markup })),
    ["--content"],
  );
  await rows(page, "Traces").click();
  await showsSpan(page, markup);
  expect(await page.locator("pre").textContent()).toBe(markup);
  expect(await page.locator("img").count()).toBe(0);
});

test("findings are on their spans, and undeclared text is left out", async () => {
  const page = await open(
    mirrorFile(turn("a", [call(1, 1, [], { "gen_ai.usage.input_tokens": "many", "app.note": "SECRET" })])),
  );
  await page.locator(".item", { hasText: "wrong-type" }).getByRole("link").click();
  await showsSpan(page, "chat small");
  expect(await page.locator(".details").textContent()).toMatch(/wrong-type.*app\.noteleft out/);
  expect(await page.content()).not.toContain("SECRET");
});

test("it follows the system's light or dark scheme", async () => {
  const file = mirrorFile(node("job"));
  const background = async (colorScheme) =>
    (await open(file, [], { colorScheme })).evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect([await background("light"), await background("dark")]).toEqual(["rgb(255, 255, 255)", "rgb(21, 24, 29)"]);
});

test("past its limit of text it stops reading, and says what to leave out", async () => {
  const long = node("job", { "app.note": "x".repeat(2 ** 20) });
  const file = writeRecords(recordsOf(Array(257).fill(long)));
  const { status, stderr } = await spanwright(["view", file, "--content", "-o", join(scratch(), "run.html")]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/256 MiB.*--content/);
});

test("past its limit it says how to filter", async () => {
  const file = writeRecords(recordsOf(Array.from({ length: 100_001 }, () => node("job"))));
  const { status, stderr } = await spanwright(["view", file, "-o", join(scratch(), "run.html")]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/100,000 spans.*--where/);
});
