import type { Locator } from "@playwright/test";
import { expect, look, test } from "./harness";

test("an agent begins from a template, and its draft is tried beside it", async ({ page, model, open }) => {
  model.script = ({ role, last }) => (role === "tool" ? `I looked: ${last}` : { call: "order_status", with: { order: "A1" } });
  await open("/agents");
  await look(page, "agents-empty");
  await page.getByRole("button", { name: "New agent" }).click();
  await page.getByLabel("Name").fill("front desk");
  await page.getByRole("radio", { name: "Support" }).check();
  await look(page, "agent-new");
  await page.getByRole("button", { name: "Create" }).click();

  await page.getByRole("textbox", { name: "Instructions" }).fill("You work for ");
  await page.getByRole("button", { name: "Insert value" }).first().click();
  await page.getByRole("menuitem", { name: "variables.shop" }).click();
  await page.getByRole("group", { name: "variable 1" }).getByLabel("Name").fill("store");
  await expect(page.getByRole("textbox", { name: "Instructions" })).toHaveValue("You work for {{variables.store}}");
  await page.getByRole("button", { name: "Where is order A1?" }).click();
  const chat = page.getByRole("log");
  await expect(chat).toContainText("I looked: Order A1, a kettle");
  expect(model.asked[0]?.system).toContain("You work for the shop");

  await page.getByLabel("Debug").check();
  await expect(chat).toContainText("Tokens: 240 in, 60 out");
  await look(page, "agent");
  await chat.getByText("Configuration of front_desk").click();
  await expect(chat.getByRole("region", { name: "Instructions" })).toContainText("You work for the shop");
  await page.getByRole("region", { name: "Tools", exact: true }).scrollIntoViewIfNeeded();
  await look(page, "agent-tools");
});

test("an output schema is drawn as fields, and models are compared on the draft", async ({ page, beadle, model, open }) => {
  await beadle.apply(`{kind: model, name: spare, provider: openai-compatible, base_url: "${model.url}", model: other}`);
  model.script = (asked) => JSON.stringify({ mood: asked.model === "other" ? "sad" : "glad" });
  await open("/prompts");
  await page.getByRole("button", { name: "New prompt" }).click();
  await page.getByLabel("Name").fill("mood");
  await page.getByRole("button", { name: "Create" }).click();
  await page.getByRole("textbox", { name: "Text" }).fill("How does this feel to {{user}}? {{input}}");
  const output = page.getByRole("region", { name: "Output" });
  await output.getByRole("button", { name: "Add field" }).click();
  await output.getByLabel("Name").fill("mood");
  await output.getByLabel("Type").selectOption("Choice");
  for (const [i, choice] of ["glad", "sad"].entries()) {
    await output.getByRole("button", { name: "Add to Choices" }).click();
    await output.getByRole("textbox", { name: `Choices ${i + 1}` }).fill(choice);
  }
  await look(page, "prompt");
  await output.getByRole("button", { name: "JSON" }).click();
  const written = JSON.parse(await output.getByRole("textbox").innerText());
  expect(written).toEqual({ type: "object", properties: { mood: { type: "string", enum: ["glad", "sad"] } }, required: ["mood"] });

  await page.getByRole("link", { name: "Playground" }).click();
  await page.getByLabel("Input").fill("It rains.");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByRole("region", { name: "Answer of main" })).toContainText('"mood": "glad"');
  await expect(page.getByRole("region", { name: "Answer of spare" })).toContainText('"mood": "sad"');
  expect(model.asked[0]?.last).toContain("owner@example.com");
  await look(page, "playground");
});

test("an agent is made, tried and published by the keyboard alone", async ({ page, beadle, open }) => {
  async function tabTo(target: Locator, key = "Tab") {
    await target.waitFor();
    for (let i = 0; i < 100 && !(await target.evaluate((element) => element === document.activeElement)); i++)
      await page.keyboard.press(key);
    await expect(target).toBeFocused();
  }
  await open("/agents");
  await tabTo(page.getByRole("button", { name: "New agent" }));
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Name")).toBeFocused();
  await page.keyboard.type("typist");
  await tabTo(page.getByRole("button", { name: "Create", disabled: false }));
  await page.keyboard.press("Enter");
  await tabTo(page.getByRole("button", { name: "Insert value" }).first());
  await page.keyboard.press("Enter");
  await expect(page.getByRole("menuitem").first()).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Instructions" })).toBeFocused();
  await page.keyboard.type(" matters.");
  await tabTo(page.getByRole("textbox", { name: "Message" }));
  await page.keyboard.type("Hello\n");
  await expect(page.getByRole("log")).toContainText("You said: Hello");
  await tabTo(page.getByRole("button", { name: "Publish" }), "Shift+Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Version 1 is published.")).toBeVisible();
  expect(await beadle.call("GET", "/definitions/agent/typist")).toMatchObject({ spec: { instructions: "{{input}} matters." } });
});
