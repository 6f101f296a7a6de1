import type { Page } from "@playwright/test";
import { expect, look, test } from "./harness";

const file = (name: string, text: string) => ({ name, mimeType: "", buffer: Buffer.from(text) });
const go = (page: Page, place: string) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: place }).click();

async function create(page: Page, place: string, noun: string, name: string) {
  await go(page, place);
  await page.getByRole("button", { name: `New ${noun}` }).click();
  await page.getByLabel("Name").fill(name);
  await page.getByRole("button", { name: "Create" }).click();
  await expect(page.getByRole("heading", { name, level: 1 })).toBeVisible();
}

async function publish(page: Page) {
  await page.getByRole("button", { name: "Publish" }).click();
  await expect(page.getByRole("button", { name: "Publish" })).toBeDisabled();
  await expect(page.getByText("Draft", { exact: true })).toBeHidden();
}

async function say(page: Page, text: string) {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.getByRole("button", { name: "Send" }).click();
}

test("a support agent cites its knowledge, and a person approves its refund", async ({ page, model, shop, open }) => {
  model.script = ({ role, last }) => {
    if (role === "user")
      return last.includes("refund")
        ? { call: "refund", with: { amount: 80 } }
        : { call: "search_knowledge", with: { query: "return items" } };
    return last.includes("30 days") ? "You can return an unused item within **30 days** of delivery [1]." : "Your refund is on its way.";
  };
  await open("/agents");
  await create(page, "Knowledge", "knowledge base", "policies");
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles([
      file("returns.md", "# Returns\nYou may return unused items within 30 days of delivery."),
      file("hours.txt", "The shop opens at nine."),
      file("broken.pdf", "%PDF-1.4 nothing"),
    ]);
  await expect(page.getByRole("status", { name: "Counts" })).toHaveText("2 documents ready, in 2 chunks; 1 failed");
  await expect(page.getByRole("row", { name: "broken.pdf" })).toContainText(/damaged/);
  await look(page, "knowledge");

  await create(page, "Tools", "tool", "refund");
  await page.getByLabel("Description").fill("Refunds a customer.");
  await page.getByRole("button", { name: "Add input" }).click();
  await page.getByLabel("Name", { exact: true }).fill("amount");
  await page.getByLabel("Type").selectOption("Number");
  await page.getByRole("button", { name: "Add step" }).click();
  await page.getByRole("menuitem", { name: "HTTP" }).click();
  await page.getByLabel("Method").selectOption("POST");
  await page.getByLabel("URL").fill(`${shop.url}/refunds`);
  await page.getByRole("textbox", { name: "JSON" }).fill("{{inputs}}");
  await publish(page);

  await create(page, "Agents", "agent", "support");
  await page.getByLabel("Description").fill("Answers the shop's customers.");
  await page
    .getByRole("textbox", { name: "Instructions" })
    .fill("Help the customers of a small shop.\nAnswer from the policies, and refund an order when they allow it.");
  await page.getByRole("button", { name: "Add knowledge" }).click();
  await page.getByRole("menuitem", { name: "policies" }).click();
  await page.getByRole("button", { name: "Add tool" }).click();
  await page.getByRole("menuitem", { name: "refund" }).click();
  await page.getByLabel("Approval").selectOption("Ask only when…");
  await page.getByLabel("Ask when").fill("args.amount > 50");

  const chat = page.getByRole("log");
  await say(page, "How long do I have to return a kettle?");
  await chat.getByRole("button", { name: "[1]" }).click();
  await expect(page.getByRole("dialog", { name: "returns.md" })).toContainText("You may return unused items");
  await page.keyboard.press("Escape");
  await say(page, "Then please refund my order.");
  await expect(chat).toContainText("Called refundSimulated");
  await expect(chat).toContainText("on its way");
  expect(shop.posted).toEqual([]);
  await page.getByRole("region", { name: "Tools", exact: true }).evaluate((tools) => tools.scrollIntoView());
  await look(page, "support");
  await publish(page);

  await page.getByRole("link", { name: "Open in Chat" }).click();
  await say(page, "Please refund my order.");
  await expect(chat.getByRole("button", { name: "Approve" })).toBeVisible();
  await look(page, "chat-waiting");
  await go(page, "Approvals");
  await expect(chat).toBeHidden();
  expect(shop.posted).toEqual([]);
  await page.getByRole("link", { name: "refund" }).click();
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  await go(page, "Chat");
  await page.getByRole("link", { name: "Please refund my order." }).click();
  await expect(chat).toContainText("Your refund is on its way.");
  expect(shop.posted).toEqual([{ path: "/refunds", body: '{"amount":80}' }]);
});
