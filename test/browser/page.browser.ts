import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { bash, edit, PYTEST_FAIL, saved, say, session, user } from "../support/transcript.ts";
import { measureColours, useBrowser } from "./browser.ts";
import { MARKUP, planted } from "./planted.ts";

const DEMO = fileURLToPath(new URL("../../demo/session.jsonl", import.meta.url));

const open = useBrowser();

/** The failing run is in a turn that starts folded, far above the claim. */
const long = () =>
  saved(
    session(
      edit("cart.py"),
      bash("pytest", PYTEST_FAIL, 1),
      user("Tidy up."),
      ...Array.from({ length: 70 }, () => bash("ruff check .", "All checks passed!")),
      say("All tests pass."),
    ),
  );

const COMMANDS = [
  ["check", (file) => ["-f", file]],
  ["history", (file) => ["history", file]],
];

async function expectAtEvidence(page) {
  const target = page.locator(":target");
  await expect.poll(() => target.isVisible()).toBe(true);
  expect(await target.innerText()).toMatch(/line 4\s+tests failed.*pytest.*1 failed, 47 passed/s);
  const isOnScreen = async () => {
    const { y, height } = await target.boundingBox();
    return y >= 0 && y + height <= page.viewportSize().height;
  };
  await expect.poll(isOnScreen).toBe(true);
}

describe.each(COMMANDS)("%s", (_, command) => {
  test.each([true, false])("a click on a verdict leads to its evidence (script: %s)", async (javaScriptEnabled) => {
    const { page } = await open(command(long()), { javaScriptEnabled });
    expect(await page.locator(".moment.run.bad").isVisible()).toBe(false);
    await page.getByRole("link", { name: "contradicted" }).first().click();
    await expectAtEvidence(page);
  });

  test("the keyboard leads to the evidence and back to the claim, with a visible focus", async () => {
    const { page } = await open(command(long()));
    const focused = page.locator(":focus");
    for (let presses = 0; presses < 10; presses++) {
      await page.keyboard.press("Tab");
      expect(await focused.evaluate((element) => getComputedStyle(element).outline)).toMatch(/solid 2px|2px solid/);
      if ((await focused.innerText()).includes("contradicted")) break;
    }
    await page.keyboard.press("Enter");
    await expectAtEvidence(page);
    await page.keyboard.press("Tab");
    expect(await focused.innerText()).toMatch(/^the tests claim at line/);
    await page.keyboard.press("Enter");
    await expect.poll(() => page.locator(":target").innerText()).toContain("“All tests pass.”");
  });

  test.each(["light", "dark"])("follows the %s scheme, and all text stands out", async (colorScheme) => {
    const { page } = await open(command(DEMO), { colorScheme });
    await page.locator("a.badge").first().click();
    const { contrast, isDark } = await page.evaluate(measureColours);
    expect(isDark).toBe(colorScheme === "dark");
    expect(contrast).toBeGreaterThanOrEqual(4.5);
  });

  test("planted markup stays text, even without the policy, and no request leaves", async () => {
    const { page, requests, complaints } = await open(command(saved(planted())), { bypassCSP: true });
    expect(await page.locator(".prompt").textContent()).toBe(`Fix ${MARKUP}`);
    expect(await page.locator("img, [onerror]").count()).toBe(0);
    expect(await page.locator("script").count()).toBe(1);
    expect(await page.title()).toMatch(/^tickmark: /);
    expect({ requests, complaints }).toEqual({ requests: [], complaints: [] });
  });

  test("fits a phone with everything unfolded", async () => {
    const { page } = await open(command(saved(planted())), { viewport: { width: 320, height: 640 } });
    const width = await page.evaluate(() => {
      for (const fold of document.querySelectorAll("details")) fold.open = true;
      return document.documentElement.scrollWidth;
    });
    expect(width).toBe(320);
  });
});

test("the policy allows the page's own style and script, and no other", async () => {
  const { page, requests, complaints } = await open(["demo"]);
  expect({ requests, complaints }).toEqual({ requests: [], complaints: [] });
  await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { textContent: "document.title = 1" }));
  });
  expect(await page.title()).toMatch(/^tickmark: /);
});

test("a filter hides its kind, but never the evidence that was asked for", async () => {
  const { page } = await open(["-f", long()], { javaScriptEnabled: false });
  await page.getByLabel("Runs").press("Space");
  expect(await page.locator(".moment.run:visible").count()).toBe(0);
  await page.getByRole("link", { name: "contradicted" }).first().click();
  await expectAtEvidence(page);
});
