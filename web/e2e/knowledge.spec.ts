import { expect, look, test } from "./harness";

test("a document is dropped, inspected and restricted, and a threshold is chosen", async ({ page, beadle, open }) => {
  await beadle.apply("{kind: knowledge, name: policies}");
  await open("/knowledge/policies");
  const drop = async (files: Record<string, string>) => {
    const dataTransfer = await page.evaluateHandle((texts) => {
      const data = new DataTransfer();
      for (const [name, text] of Object.entries(texts)) data.items.add(new File([text], name));
      return data;
    }, files);
    await page.getByRole("region", { name: "Add documents" }).dispatchEvent("drop", { dataTransfer });
  };
  await drop({
    "pay 100%.md": "# Salaries\nSalaries are paid on Friday.\n# Leave\nThirty days.",
    "returns.md": "Return unused items.",
    "hours.md": "Open at nine.",
  });
  await expect(page.getByRole("status", { name: "Counts" })).toContainText("3 documents ready");
  await page.getByRole("link", { name: "pay 100%.md" }).click();
  await expect(page.getByRole("list", { name: "Chunks" }).getByRole("listitem")).toHaveText([/Salaries are paid/, /Thirty days/]);
  await page.getByRole("dialog").getByLabel("Who may read").fill("staff");
  await page.getByRole("button", { name: "Save tags and access" }).click();
  await expect(page.getByText("They hold for every search")).toBeVisible();
  await look(page, "document");
  await page.getByRole("button", { name: "Close" }).click();
  await page.route("**/documents?keep*", (route) => route.abort(), { times: 1 });
  await drop({ "pay 100%.md": "Salaries are paid on Monday." });
  await page.getByRole("link", { name: "Versions" }).click();
  await page.getByRole("link", { name: "Documents" }).click();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("status", { name: "Counts" })).toHaveText("3 documents ready, in 3 chunks");

  await page.getByRole("link", { name: "Search" }).click();
  const results = page.getByRole("list", { name: "Results" }).getByRole("listitem");
  await page.getByLabel("Question").fill("When are salaries paid?");
  await page.getByRole("button", { name: "Search" }).click();
  await expect(results).toHaveCount(2);
  await page.getByRole("button", { name: "Add to Groups" }).click();
  await page.getByRole("textbox", { name: "Groups 1" }).fill("staff");
  await page.getByRole("button", { name: "Search" }).click();
  await page.getByRole("slider").fill("0.4");
  await expect(results).toHaveText([/Similarity 0\.[4-9].*Monday/, /Below the threshold/, /Below the threshold/]);
  await look(page, "search");
  await page.getByRole("button", { name: "Publish" }).click();
  const found = async () =>
    (await beadle.call<{ items: unknown[] }>("POST", "/knowledge/policies/search", { query: "When are salaries paid?", groups: ["staff"] }))
      .items;
  await expect.poll(found).toHaveLength(1);
});
