import type { Page } from "@playwright/test";
import { expect, look, signIn, test } from "./harness";
import type { Beadle } from "./harness/beadle";

const agent = `# Written in git.
kind: agent
name: helper
description: Helps. # briefly
job: Support
history: 20
max_steps: 5
instructions: Be kind.
`;

const saved = (page: Page) => expect(page.getByRole("status", { name: "Draft" })).toHaveText("Saved");
const published = async (beadle: Beadle) => (await beadle.call<{ source: string }>("GET", "/definitions/agent/helper")).source;
const instructions = (page: Page) => page.getByRole("textbox", { name: "Instructions" });

async function publish(page: Page, version: number) {
  await page.getByRole("button", { name: "Publish", exact: true }).click();
  await expect(page.getByText(`Version ${version} is published.`)).toBeVisible();
}

test("a form edits the YAML in place, and a version can be restored", async ({ page, beadle, open }) => {
  await beadle.apply(`${agent}---\n{kind: agent, name: boss, tools: [agent/helper]}`);
  await open("/agents/helper");
  await instructions(page).fill("Be brief.");
  await page.getByLabel("History").fill("many");
  await expect(page.getByLabel("History")).toHaveAccessibleDescription(/must be an integer/);
  await expect(page.getByRole("button", { name: "Publish" })).toBeDisabled();
  await page.getByRole("link", { name: "YAML" }).click();
  await expect(page.getByRole("textbox", { name: "YAML" })).toContainText("history: many");
  await look(page, "yaml");
  await page.getByRole("button", { name: "Undo" }).click();
  await publish(page, 2);
  expect(await published(beadle)).toBe(agent.replace("Be kind.", "Be brief."));

  await page.getByRole("link", { name: "Versions" }).click();
  await expect(page.getByRole("region", { name: "Changes" })).toContainText("+ instructions: Be brief.");
  await expect(page.getByRole("region", { name: "Used by" })).toContainText("agent/boss");
  await look(page, "versions");
  await page.getByRole("button", { name: "Version 1" }).click();
  await page.getByRole("button", { name: "Restore" }).click();
  await publish(page, 3);
  expect(await published(beadle)).toBe(agent);
});

test("a field takes a number key by key, and a no that differs from the default", async ({ page, beadle, open }) => {
  await beadle.apply("kind: agent\nname: helper\nvariables: {limit: 5}\n");
  await open("/agents/helper");
  const limit = page.getByRole("textbox", { name: "Default" });
  await limit.clear();
  await limit.pressSequentially("1.005");
  await page.getByRole("combobox", { name: "Tools" }).selectOption("No");
  await publish(page, 2);
  expect(await published(beadle)).toBe("kind: agent\nname: helper\nvariables: {limit: 1.005}\nmemory:\n  tools: false\n");
});

test("an edit outlives a lost connection and a reload", async ({ page, beadle, open }) => {
  await beadle.apply(agent);
  await open("/agents/helper");
  await expect(instructions(page)).toHaveValue("Be kind.");
  await page.route("**/draft", (route) => (route.request().method() === "PUT" ? route.abort() : route.fallback()));
  await instructions(page).fill("Typed while offline.");
  await expect(page.getByRole("status", { name: "Draft" })).toContainText("Offline");
  await page.reload();
  await expect(instructions(page)).toHaveValue("Typed while offline.");

  // A save that arrives, though its answer does not, is not mistaken for someone else's.
  await page.route("**/draft", async (route) =>
    route.request().method() === "PUT" ? (await route.fetch()) && route.abort() : route.fallback(),
  );
  await expect.poll(() => beadle.call("GET", "/definitions/agent/helper/draft").catch(() => undefined)).toBeDefined();
  await instructions(page).fill("And then some more.");
  await page.unrouteAll({ behavior: "wait" });
  await saved(page);
  await publish(page, 2);
  expect(await published(beadle)).toContain("And then some more.");
});

test("two editors, and an apply, never overwrite each other silently", async ({ page, browser, beadle, open }) => {
  await beadle.apply(agent);
  await open("/agents/helper");
  const other = await browser.newPage();
  await signIn(other, beadle, "builder");
  await other.goto(page.url());
  await expect(instructions(other)).toHaveValue("Be kind.");

  await page.getByRole("textbox", { name: "Description" }).fill("Helps a lot.");
  await saved(page);
  await instructions(other).fill("Be exact.");
  await expect(other.getByRole("dialog", { name: "owner@example.com changed this draft too." })).toContainText("Helps a lot.");
  await look(other, "conflict");
  await other.getByRole("button", { name: "Keep both" }).click();
  await saved(other);

  await beadle.apply(agent.replace("history: 20", "history: 30"));
  await other.getByRole("button", { name: "Publish" }).click();
  await expect(other.getByRole("dialog", { name: "Version 2 was published after this draft began." })).toContainText("history: 30");
  await other.getByRole("button", { name: "Keep both" }).click();
  await publish(other, 3);
  expect(await published(beadle)).toBe(agent.replace("Helps.", "Helps a lot.").replace("Be kind.", "Be exact.").replace("20", "30"));
  await other.close();
});
