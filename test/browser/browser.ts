import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { tickmark } from "../support/command.ts";
import { saved } from "../support/transcript.ts";

const OFFLINE = ["--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"];

function program() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("Install chromium, or name a browser in CHROMIUM.");
  return found;
}

/** Starts one browser for the test file, and returns a function that opens the page that a command prints. */
export function useBrowser() {
  let browser: Awaited<ReturnType<typeof chromium.launch>>;
  const home = mkdtempSync(join(tmpdir(), "tickmark-browser-"));
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: program(),
      args: OFFLINE,
      env: { PATH: process.env.PATH, HOME: home },
    });
  });
  afterAll(async () => {
    await browser?.close();
    rmSync(home, { recursive: true, force: true });
  });

  return async (args, options = {}) => {
    const url = pathToFileURL(saved(tickmark([...args, "--format", "html"]).stdout, "page.html")).href;
    const page = await browser.newPage({ viewport: { width: 1000, height: 600 }, ...options });
    onTestFinished(() => page.close());
    const requests = [];
    const complaints = [];
    page.on("request", (request) => request.url() !== url && requests.push(request.url()));
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    await page.goto(url);
    return { page, requests, complaints };
  };
}
