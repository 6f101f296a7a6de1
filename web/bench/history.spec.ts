import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { expect, look, test } from "../e2e/harness";
import { delays, frames, report } from "./measure";

/** Five times, how long from a page's load until a frame shows the text. */
async function opening(page: Page, open: () => Promise<void>, text: RegExp) {
  const times = [];
  for (let i = 0; i < 5; i++) {
    await open();
    const shown = await page.waitForFunction(
      (text) => text.test(document.querySelector("main")?.textContent ?? "") && performance.now(),
      text,
      {
        timeout: 120_000,
      },
    );
    times.push(Number(await shown.jsonValue()));
  }
  return times;
}

/** Scrolls by so many pixels in each of 600 frames. */
const scroll = (page: Page, box: Locator, pixels: number) =>
  frames(page, () =>
    box.evaluate(async (element, pixels) => {
      for (let i = 0; i < 600; i++) {
        element.scrollTop += pixels;
        await new Promise(requestAnimationFrame);
      }
    }, pixels),
  );

test("a trace of 5,000 steps", async ({ page, open, beadle }) => {
  await beadle.apply(`{kind: prompt, name: brief, text: "Summarise: {{input}}"}
---
kind: flow
name: long
nodes: {each: {type: split, by: items}, brief: {type: prompt, use: brief}, all: {type: merge}}
edges: [{from: start, to: each}, {from: each, to: brief}, {from: brief, to: all}, {from: all, to: end}]`);
  const input = Array.from({ length: 2500 }, (_, i) => `Part ${i}. ${"Some words of a long report. ".repeat(10)}`);
  const { id } = await beadle.call<{ id: string }>("POST", "/runs", { target: "flow/long", input, wait: false });
  await open(`/runs/${id}`);
  const whole = /Done5,00\d steps/;
  report("a frame while it runs", await frames(page, () => expect(page.locator("main header")).toContainText(whole, { timeout: 120_000 })));
  report("first steps, from the page's load", await opening(page, () => open(`/runs/${id}`), /Model main/));
  report("all steps, from the page's load", await opening(page, () => open(`/runs/${id}`), whole));

  const tree = page.getByRole("tree");
  report("a frame of scrolling", await scroll(page, tree, 100));
  await tree.focus();
  const moving = await delays(page, "keydown", async () => {
    for (let i = 0; i < 40; i++) await page.keyboard.press("PageDown", { delay: 100 });
  });
  report("a key that selects a step", moving);
  report(
    "a key in the search",
    await delays(page, "input", () => page.getByLabel("Find a step").pressSequentially("part 2499.", { delay: 200 })),
  );
  await expect(tree).toContainText("Part 2500");
  await look(page, "long-trace");
});

test("a list of a million runs", async ({ page, open, beadle }) => {
  await beadle.kill();
  execFileSync("go", ["test", "-C", "..", "./bench", "-count=1", "-run", "TestFill", "-fill", join(beadle.folder, "data")]);
  await beadle.serve();

  const began = Date.now();
  await open("/runs/charts?days=90");
  await expect(page.getByRole("region", { name: "Runs" })).toContainText("1,000,000", { timeout: 120_000 });
  report("the charts' first count", [Date.now() - began]);
  await open("/runs/charts?days=30");
  await look(page, "million-charts");

  const rows = /Where is order/;
  const none = /Nothing matches/;
  const until = new Date(Date.now() - 20 * 86_400_000).toISOString();
  for (const [address, text] of Object.entries({
    "": rows,
    "?status=failed": rows,
    "?status=waiting": none,
    "?target=flow/rare": rows,
    "?target=agent/help-a": rows,
    "?target=tool/none": none,
    "?user=user-7": rows,
    "?thread=thread-7": rows,
    "?test=true": rows,
    [`?until=${until}`]: rows,
    "?q=shipped": rows,
    "/conversations": rows,
    "/errors": /HTTP 503/,
    "/charts?days=90": /1,000,000/,
  })) {
    report(`/runs${address}, from the page's load`, await opening(page, () => open(`/runs${address}`), text));
  }

  for (const query of ["target=agent/none", "q=nowhere"]) {
    const began = Date.now();
    await open(`/runs?${query}`);
    await expect(page.getByText(none)).toBeVisible({ timeout: 300_000 });
    report(`going through all for ${query}`, [Date.now() - began]);
  }

  await open("/runs");
  const list = page.getByRole("region", { name: "Runs" });
  report("a frame of scrolling", await scroll(page, list, 100));
  report("a frame of scrolling by whole screens", await scroll(page, list, 700));
  console.log(await page.getByText(/so far/).textContent());
  const top = await list.evaluate((element) => element.scrollTop);
  await page.mouse.click(700, 500);
  await expect(page.getByRole("tree")).toBeVisible();
  await page.goBack();
  await expect.poll(() => list.evaluate((element) => element.scrollTop)).toBe(top);
  await look(page, "million-runs");
});
