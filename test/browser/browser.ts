import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { tickmark } from "../support/command.ts";
import { saved } from "../support/transcript.ts";

const OFFLINE = [
  "--disable-background-networking",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

function program() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("Install chromium, or name a browser in CHROMIUM.");
  return found;
}

/** Starts one browser for the test file, and returns a function that opens a page, or the one that a command prints. */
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

  return async (args, { beforeLoad = undefined, ...options } = {}) => {
    const markup = typeof args === "string" ? args : tickmark([...args, "--format", "html"]).stdout;
    const url = pathToFileURL(saved(markup, "page.html")).href;
    const page = await browser.newPage({ viewport: { width: 1000, height: 600 }, ...options });
    onTestFinished(() => page.close());
    const requests = [];
    const complaints = [];
    page.on("request", (request) => request.url() !== url && requests.push(request.url()));
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    if (beforeLoad) await page.addInitScript(beforeLoad);
    await page.goto(url);
    return { page, requests, complaints };
  };
}

/** The lowest contrast between any text and what is behind it, by WCAG's formula, and the page's own brightness. */
export function measureColours() {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => {
    const [r, g, b] = channels(colour).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const behind = (element) => {
    const { backgroundColor } = getComputedStyle(element);
    return channels(backgroundColor)[3] === 0 ? behind(element.parentElement) : luminance(backgroundColor);
  };
  const ratios = [...document.body.querySelectorAll(":not(script)")]
    .filter((element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE))
    .map((element) => [luminance(getComputedStyle(element).color), behind(element)])
    .map((pair) => (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05));
  return { contrast: Math.min(...ratios), isDark: behind(document.body) < 0.5 };
}
