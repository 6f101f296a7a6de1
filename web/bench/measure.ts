import type { Page } from "@playwright/test";

export function report(what: string, times: number[]) {
  const at = (share: number) => times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)]?.toFixed(0);
  console.log(`${what}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, longest ${at(1)} ms (${times.length} samples)`);
}

/** The times between frames while something is done. */
export async function frames(page: Page, act: () => Promise<void>) {
  const times = await page.evaluateHandle(() => {
    const seen = { at: [] as number[], on: true };
    const tick = (now: number) => seen.on && seen.at.push(now) && requestAnimationFrame(tick);
    requestAnimationFrame(tick);
    return seen;
  });
  await act();
  return times.evaluate((seen) => {
    seen.on = false;
    return seen.at.slice(1).map((at, i) => at - (seen.at[i] ?? at));
  });
}

/** For each event of a type, the time from when it came until the next frame has been drawn. */
export async function delays(page: Page, type: string, act: () => Promise<void>) {
  const times = await page.evaluateHandle((type) => {
    const seen: number[] = [];
    addEventListener(
      type,
      ({ timeStamp }) => requestAnimationFrame(() => setTimeout(() => seen.push(performance.now() - timeStamp))),
      true,
    );
    return seen;
  }, type);
  await act();
  await page.waitForTimeout(500);
  return times.jsonValue();
}
