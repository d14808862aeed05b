import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { bin, spanwright, succeed } from "../support/cli.js";
import { root, scratch } from "../support/paths.js";
import { call, mirrorFile, node, recordsOf, turn, writeRecords } from "../support/span-files.js";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

/** Opens the page of a file. The test fails if the page makes a request or logs an error. */
async function open(file, flags = [], options = {}) {
  const path = join(scratch(), "run.html");
  await succeed(process.execPath, [bin, "view", file, "-o", path, ...flags]);
  const page = await browser.newPage(options);
  const url = pathToFileURL(path).href;
  const trouble = [];
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => trouble.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const shownSpan = (page) => page.locator(".details h3").textContent();

test("the keyboard alone gets from the search to a span, along its link, and through the conversation", async () => {
  const folder = scratch();
  await succeed(process.execPath, [join(root, "examples/hub/main.js"), folder]);
  const page = await open(join(folder, "telemetry/spans.jsonl"));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await press("/");
  await page.keyboard.type("invoke_agent");
  expect(await page.getByRole("status").textContent()).toBe("1 of 5");
  await press("ArrowDown", "ArrowDown", "Enter", "ArrowDown");
  expect(await shownSpan(page)).toBe("invoke_agent bob");

  await press("Home", "Tab", "Tab", "Enter");
  await expect.poll(() => shownSpan(page)).toBe("network.channel consulting");

  await page.getByRole("link", { name: "conversation" }).press("Enter");
  await expect.poll(() => page.locator(".agents b").allTextContents()).toEqual(["alice", "bob"]);
  expect(await page.locator(".arrow").count()).toBe(2);
  await press("Home", "ArrowDown", "Enter");
  await expect.poll(() => shownSpan(page)).toBe("network.envelope ag2.msg.text");
});

test("span text stays text", async () => {
  const markup = '</script><img src="missing.png" onerror="document.title=1"><!--';
  const messages = JSON.stringify([{ role: "user", parts: [{ type: "text", content: markup }] }]);
  const page = await open(
    mirrorFile(call(1, 1, [], { "gen_ai.input.messages": messages, [markup]: markup }, { name: markup })),
    ["--content"],
  );
  await page.getByRole("option").click();
  expect(await shownSpan(page)).toBe(markup);
  expect(await page.locator("pre").textContent()).toBe(markup);
  expect(await page.locator("img").count()).toBe(0);
});

test("findings are on their spans, and undeclared text is left out", async () => {
  const page = await open(
    mirrorFile(turn("a", [call(1, 1, [], { "gen_ai.usage.input_tokens": "many", "app.note": "SECRET" })])),
  );
  await page.locator(".item", { hasText: "wrong-type" }).getByRole("link").click();
  await expect.poll(() => shownSpan(page)).toBe("chat small");
  expect(await page.locator(".details").textContent()).toMatch(/wrong-type.*app\.noteleft out/);
  expect(await page.content()).not.toContain("SECRET");
});

test("it follows the system's light or dark scheme", async () => {
  const file = mirrorFile(node("job"));
  const background = async (colorScheme) =>
    (await open(file, [], { colorScheme })).evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect([await background("light"), await background("dark")]).toEqual(["rgb(255, 255, 255)", "rgb(21, 24, 29)"]);
});

test("of 50,000 spans only those in sight are drawn", async () => {
  const calls = Array.from({ length: 25_000 }, () => call(1, 1));
  const page = await open(writeRecords(recordsOf([turn("a", [...calls, node("last")]), ...calls])));
  await page.getByRole("option").first().click();
  await page.keyboard.press("End");
  expect(await shownSpan(page)).toBe("last");
  expect(await page.getByRole("option").count()).toBeLessThan(150);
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
