import { readFile } from "node:fs/promises";
import { expect, look, test } from "./harness";

const file = (name: string, text: string) => ({ name, mimeType: "", buffer: Buffer.from(text) });

test("a tool is imported from OpenAPI, and run on every row of a file", async ({ page, shop, open }) => {
  const order = {
    operationId: "getOrder",
    summary: "Reads an order.",
    parameters: [{ name: "id", in: "path", required: true, schema: { type: "string" } }],
  };
  const paths = { "/orders/{id}": { get: order }, "/refunds": { post: { operationId: "refund" } } };
  await open("/tools");
  await page.getByRole("button", { name: "Import OpenAPI" }).click();
  await page
    .locator("input[type=file]")
    .setInputFiles(file("shop.json", JSON.stringify({ openapi: "3.0.0", servers: [{ url: shop.url }], paths })));
  await page.getByRole("checkbox", { name: /order/i }).check();
  await look(page, "import");
  await page.getByRole("button", { name: "Make 1 draft" }).click();
  await page.getByRole("link", { name: /order/i }).click();
  await page.getByRole("button", { name: "Publish" }).click();
  await expect(page.getByText("Version 1 is published.")).toBeVisible();

  await page.getByRole("link", { name: "Batches" }).click();
  await page.getByRole("button", { name: "New batch" }).click();
  await page.locator("input[type=file]").setInputFiles(file("orders.csv", "id,note\nA1,first\nZ9,second\n"));
  await page.getByLabel("Run", { exact: true }).selectOption({ index: 1 });
  await look(page, "batch-new");
  await page.getByRole("button", { name: "Start" }).click();
  await expect(page.getByRole("row")).toHaveText([/Result/, /A1 · first.*Done.*shipped/, /Z9 · second.*Failed.*404/]);
  await look(page, "batch");
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "CSV" }).click();
  expect(await readFile(await (await saved).path(), "utf8")).toMatch(/"A1","first","done".*"Z9","second","failed"/s);
});
