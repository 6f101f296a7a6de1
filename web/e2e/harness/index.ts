import { test as base, expect, type Page } from "@playwright/test";
import { Beadle } from "./beadle";
import { scriptedModel } from "./model";
import { openShop } from "./shop";

export { look } from "./look";
export { expect };

export const password = "a long enough password";

/** Makes an account and signs the page's browser in to it. */
export async function signIn(page: Page, beadle: Beadle, role = "owner", email = `${role}@example.com`) {
  await beadle.call("POST", "/users", { email, password, role });
  const answer = await page.request.post(`${beadle.url}/api/v1/sessions`, {
    data: { email, password },
    headers: { "Beadle-Console": "1" },
  });
  expect(answer.ok()).toBe(true);
}

type Fixtures = {
  /** A server with nothing in it. */
  beadle: Beadle;
  model: Awaited<ReturnType<typeof scriptedModel>>;
  shop: Awaited<ReturnType<typeof openShop>>;
  /** Goes to a page of the project, such as /agents, as its owner and with the scripted model defined. */
  open: (path: string) => Promise<void>;
};

async function lend<T extends { close(): unknown }>(made: Promise<T>, use: (thing: T) => Promise<void>) {
  const thing = await made;
  await use(thing);
  await thing.close();
}

export const test = base.extend<Fixtures>({
  // Playwright reads a fixture's needs from this pattern, so it must be there even when empty.
  // biome-ignore-start lint/correctness/noEmptyPattern: see above
  beadle: ({}, use) => lend(Beadle.start(), use),
  model: ({}, use) => lend(scriptedModel(), use),
  shop: ({}, use) => lend(openShop(), use),
  // biome-ignore-end lint/correctness/noEmptyPattern: see above

  // Every test also fails on an uncaught error, a breach of the page's policy, or a request to another host.
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => /^(blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()));
    await use(page);
    expect(faults).toEqual([]);
  },

  open: async ({ page, beadle, model }, use) => {
    await beadle.apply(model.yaml);
    await signIn(page, beadle);
    await use(async (path) => void (await page.goto(`${beadle.url}/p/default${path}`)));
  },
});
