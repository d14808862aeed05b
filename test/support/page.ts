import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { bin, succeed } from "./cli.js";
import { scratch } from "./paths.js";

const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];

export function launchChromium() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: [...OFFLINE, "--no-first-run", "--disable-gpu"] });
}

/** Writes a file's page and opens it. The test fails if the page makes a request or logs an error. */
export async function openPage(browser, file, flags = [], options = {}) {
  const path = join(scratch(), "run.html");
  await succeed(process.execPath, [bin, "view", file, "-o", path, ...flags]);
  const page = await browser.newPage(options);
  const url = pathToFileURL(path).href;
  const trouble = [];
  page.on("request", (request) => request.url().split("#")[0] !== url && trouble.push(request.url()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => trouble.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(url);
  return page;
}
