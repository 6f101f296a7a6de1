import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

const views = [
  { name: "wide", colorScheme: "light", size: { width: 1360, height: 860 } },
  { name: "narrow", colorScheme: "dark", size: { width: 390, height: 800 } },
] as const;

/** Checks the screen, wide and light and then narrow and dark, for serious faults of access. With SHOTS set, it saves both in shots/. */
export async function look(page: Page, name: string) {
  const before = page.viewportSize();
  for (const { name: view, colorScheme, size } of views) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
    if (process.env.SHOTS) await page.screenshot({ path: `shots/${name}-${view}.png` });
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ preload: false, resultTypes: ["violations"] })
      .analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    expect.soft(found, `${name}, ${view}`).toEqual([]);
    const spill = await page.evaluate(() =>
      Math.max(...[...document.querySelectorAll("html, main")].map((el) => el.scrollWidth - el.clientWidth)),
    );
    expect.soft(spill, `${name}, ${view}: the page scrolls sideways`).toBe(0);
  }
  await page.emulateMedia({ colorScheme: "light" });
  if (before) await page.setViewportSize(before);
}
