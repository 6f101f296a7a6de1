import { execSync } from "node:child_process";
import type { Locator, Page } from "@playwright/test";
import { expect, look, test } from "./harness";

/** Uses the "Insert value" that belongs to the field at a path. */
async function insert(page: Page, within: Locator, value: string) {
  await within.getByRole("button", { name: "Insert value" }).click();
  await page
    .getByRole("menuitem")
    .filter({ has: page.getByText(value, { exact: true }) })
    .click();
  await expect(within.getByRole("textbox")).toBeFocused();
}

test("a step tool goes from nothing to its form", async ({ page, beadle, shop, open }) => {
  const field = (path: string) => page.locator(`[data-path="${path}"]`);
  const tab = (name: string) => page.getByRole("navigation", { name: "Parts" }).getByRole("link", { name }).click();
  await open("/tools");
  await page.getByRole("button", { name: "New tool" }).click();
  await page.getByLabel("Name").fill("refund");
  await look(page, "tool-new");
  await page.getByRole("button", { name: "Create" }).click();
  await page.getByLabel("Description").fill("Refunds a whole order.");
  await page.getByRole("button", { name: "Add input" }).click();
  await page.getByRole("group", { name: "input 1" }).getByLabel("Name").fill("order");
  await page.getByRole("button", { name: "Add step" }).click();
  await page.getByRole("menuitem", { name: "HTTP" }).click();

  await tab("Test");
  await expect(page.getByRole("list", { name: "Things to fix" })).toContainText("url");
  await expect(page.getByRole("button", { name: "Run test" })).toBeDisabled();
  await page.getByRole("list", { name: "Things to fix" }).getByRole("button").click();
  await expect(page.getByLabel("URL")).toBeFocused();
  await expect(page.getByLabel("URL")).toHaveAccessibleDescription(/is required/);
  await page.getByLabel("URL").fill(`${shop.url}/orders/`);
  await insert(page, field("steps/0/url"), "inputs.order");
  await expect(page.getByText("This tool only reads")).toBeVisible();
  await tab("Test");
  await page.getByLabel("Order").fill("A1");
  await page.getByRole("button", { name: "Run test" }).click();
  await expect(page.getByRole("region", { name: "Received" })).toContainText('"status": "shipped"');
  await look(page, "tool-test");

  await tab("Build");
  await page.getByRole("button", { name: "Add step" }).click();
  await page.getByRole("menuitem", { name: "HTTP" }).click();
  await page.getByLabel("Method").selectOption("POST");
  await page.getByLabel("URL").fill(`${shop.url}/refunds`);
  await page.getByLabel("Form of JSON").selectOption("Fields");
  await page.getByRole("button", { name: "Add to JSON" }).click();
  await page.getByLabel("Name of JSON 1").fill("amount");
  await insert(page, field("steps/1/json/amount"), "steps.http.body.total");
  await page.getByRole("button", { name: "1. http" }).click();
  await page.getByLabel("Step name").first().fill("find");
  await expect(page.getByRole("textbox", { name: "Value of amount" })).toHaveValue("{{steps.find.body.total}}");
  await page.getByRole("button", { name: "1. find" }).click();
  await page.getByRole("textbox", { name: "Output" }).fill("Refunded: ");
  await insert(page, field("output"), "steps.find.body.items.0.name");
  await expect(page.getByText("This tool changes data, because step http_2 sends POST")).toBeVisible();
  await page.getByRole("region", { name: "Steps" }).evaluate((steps) => steps.scrollIntoView());
  await look(page, "tool-build");

  await tab("Test");
  await expect(page.getByRole("button", { name: "Run test" })).toBeDisabled();
  await page.getByRole("button", { name: "Publish" }).click();
  await tab("Run");
  const example = await page.getByRole("region", { name: "Example" }).innerText();
  const answer = execSync(example.replace(/-d '(.*)'/, "-s -d '$1'").replace('"input"', '"wait":false,"input"'), {
    env: { ...process.env, BEADLE_KEY: beadle.key },
  });
  expect(JSON.parse(String(answer))).toMatchObject({ target: "tool/refund@1" });
  await look(page, "tool-run");
  await page.getByRole("link", { name: "Open the form" }).click();
  await page.getByLabel("Order").fill("A1");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByRole("region", { name: "Result" })).toContainText("Refunded: kettle");
  expect(shop.posted).toEqual([{ path: "/refunds", body: '{"amount":80}' }]);
  await look(page, "tool-form");
});

test("a form keeps every digit, and shows a refusal at its field", async ({ page, beadle, shop, open }) => {
  await beadle.apply(`
kind: tool
name: pay
type: steps
description: Pays.
inputs:
  amount: {type: number, exclusiveMinimum: 0}
  urgent: {type: yes_no}
  code: {type: integer, hidden: true, optional: true}
  pin: {type: text, hidden: true}
steps: [{name: post, type: http, method: POST, url: "${shop.url}/pay", json: "{{inputs}}"}]
---
{kind: tool, name: api, type: rest, description: The shop., base_url: "${shop.url}"}`);
  await open("/tools/pay/form");
  await page.getByLabel("Pin").fill("secret-pin");
  await page.getByLabel("Amount").fill("-1");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByLabel("Amount")).toHaveAccessibleDescription(/0/);
  await page.getByLabel("Amount").fill("12345678901234567890.10");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect.poll(() => shop.posted[0]?.body).toBe('{"amount":12345678901234567890.10,"urgent":false,"pin":"secret-pin"}');
  await page.getByLabel("Code").fill("975318642");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/secret-pin|975318642/);

  await open("/tools/api/form");
  await page.getByLabel("Path", { exact: true }).fill("/orders/A1");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByRole("region", { name: "Result" })).toContainText("shipped");
});
