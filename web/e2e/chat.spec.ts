import type { Page } from "@playwright/test";
import { expect, look, signIn, test } from "./harness";
import { serve } from "./harness/serve";

async function say(page: Page, text: string) {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
}

test("an answer streams, and outlives a reload and a crash of the server", async ({ page, beadle, model, open }) => {
  await beadle.apply("{kind: agent, name: helper, description: Answers anything.}");
  let release = () => {};
  model.script = async function* () {
    yield "The first half, ";
    await new Promise<void>((resolve) => {
      release = resolve;
    });
    yield "and the second.";
  };
  await open("/chat");
  await look(page, "chat-start");
  await page.getByRole("link", { name: "helper" }).click();
  await say(page, "Tell me.");
  const chat = page.getByRole("log");
  await expect(chat).toContainText("The first half,");
  await page.getByRole("textbox", { name: "Message" }).fill("Not sent yet");
  await page.keyboard.press("Enter"); // does nothing while an answer comes

  await page.reload();
  await expect(chat).toContainText("The first half,");
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue("Not sent yet");

  // A tab that is out of sight leaves its connection to the others.
  const hide = (value: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true }).dispatchEvent(new Event("visibilitychange"));
    }, value);
  await Promise.all([page.waitForEvent("requestfailed", (request) => request.url().endsWith("/events")), hide(true)]);
  await Promise.all([page.waitForResponse("**/events"), hide(false)]);
  await beadle.kill();
  await expect(chat).toContainText("The connection is lost");
  await beadle.serve();
  await expect.poll(() => model.asked.length).toBe(2);
  release();
  await expect(chat.getByRole("article")).toHaveText("Tell me.The first half, and the second.");
});

test("a viewer chats with files and finds their own history", async ({ page, beadle, model }) => {
  await beadle.apply(`${model.yaml}---\n{kind: agent, name: helper}`);
  await beadle.call("POST", "/runs", { target: "agent/helper", input: "A customer's question", user: "customer" });
  await signIn(page, beadle, "viewer");
  await page.goto(`${beadle.url}/p/default/chat?with=agent/helper`);
  await page.locator("input[type=file]").setInputFiles({ name: "note.txt", mimeType: "text/plain", buffer: Buffer.from("Café at nine") });
  await say(page, "Read this");
  await expect(page.getByRole("log")).toContainText("Café at nine");
  await page.getByRole("link", { name: "New chat" }).click();
  const history = page.getByRole("navigation", { name: "Your conversations" });
  await expect(history.getByRole("link")).toHaveText([/Read this/]);
  await history.getByRole("link").click();
  await expect(page.getByRole("list", { name: "Files" })).toContainText("note.txt");
});

test("text is never markup, and an answer loads nothing", async ({ page, beadle, model, open }) => {
  const fetched: unknown[] = [];
  const other = await serve((request, _, response) => response.end(String(fetched.push(request.url))));
  await beadle.apply("{kind: agent, name: helper, follow_ups: true}");
  const answer = `**Bold** <img src="${other.url}/a"> <b>plain</b>\n\n![chart](${other.url}/b) [run](javascript:void(0)) [docs](${other.url}/c)\n\n| a | b |\n|-|-|\n| 1 | 2 |`;
  model.script = () => (model.asked.length === 1 ? answer : "What next?");
  await open("/chat?with=agent/helper");
  await say(page, "<i>hello</i>");
  const chat = page.getByRole("log");
  await expect(chat.getByRole("button", { name: "What next?", exact: true })).toBeVisible();
  await expect(chat).toContainText("<i>hello</i>");
  await expect(chat).toContainText("<b>plain</b>");
  await expect(chat.locator("strong")).toHaveText("Bold");
  await expect(chat.locator("img, b, i")).toHaveCount(0);
  await expect(chat.getByRole("link")).toHaveText(["Image: chart", "docs"]);
  await look(page, "chat");
  expect(fetched).toEqual([]);
  other.close();
});
