import { expect, look, signIn, test } from "./harness";
import { serve } from "./harness/serve";

test("requests are read exactly, and edited, approved, denied or filled in on a phone", async ({ page, beadle, model, shop, open }) => {
  await beadle.apply(`{kind: tool, name: order_status, type: steps, steps: [{name: get, type: http, url: "${shop.url}/orders/A1"}]}
---
{kind: tool, name: refund, type: steps, trusted: true, inputs: {order: {type: string}, amount: {type: number, minimum: 0},
  copies: {type: integer, default: 1}, pin: {type: string, hidden: true, default: secret}},
  steps: [{name: post, type: http, method: POST, url: "${shop.url}/refunds", json: {order: "{{inputs.order}}", amount: "{{inputs.amount}}"}}]}
---
{kind: agent, name: support, tools: [order_status, {use: refund, approval: free}]}
---
kind: flow
name: pay
nodes: {send: {type: tool, use: refund, with: {order: "{{input.order}}", amount: "{{input.amount}}"}}}
edges: [{from: start, to: send}, {from: send, to: end}]
---
kind: flow
name: quote
nodes: {price: {type: ask, message: What should it cost?, inputs: {price: {type: number}, remark: {type: text, optional: true}}}}
edges: [{from: start, to: price}, {from: price, to: end}]`);
  model.script = ({ last, role }) => {
    if (role === "tool") return "Done.";
    return last.startsWith("Where")
      ? { call: "order_status", with: {} }
      : { call: "refund", with: { order: "A1\u202e\u200b", amount: 80 } };
  };
  for (const input of ["Where is my kettle?", "I want my money back."]) {
    await beadle.call("POST", "/runs", { target: "agent/support", thread: "t", user: "customer-1", input });
  }
  const digits = "12345678901234567890.12";
  await beadle.call("POST", "/runs", `{"target": "flow/pay", "input": {"order": "B2", "amount": ${digits}}}`);
  const quote = await beadle.call<{ id: string }>("POST", "/runs", { target: "flow/quote", input: "A desk" });
  await beadle.call("POST", "/runs", { target: "flow/pay", input: { order: "C3", amount: 1 } });

  await page.setViewportSize({ width: 390, height: 800 });
  await open("/approvals");
  await expect(page.getByRole("link", { name: "customer-1" })).toContainText("order: A1[U+202E][U+200B], amount: 80");
  await look(page, "approvals");
  await page.getByRole("link", { name: "customer-1" }).click();
  const shown = page.getByRole("region", { name: "Arguments" });
  await expect(shown).toContainText('"A1U+202EU+200B"');
  await expect(page.getByRole("region", { name: "Outside content" })).toContainText(/earlier in the conversation.*kettle/);
  await expect(page.getByRole("region", { name: "The conversation" })).toContainText("I want my money back.");
  await look(page, "approval");
  await page.getByRole("link", { name: "Open the trace" }).click();
  await expect(page.getByRole("treeitem")).toHaveText([/^support/, /^Model main/, /^refund/, /^Decision/, /^Asked for approval/]);
  await page.getByRole("link", { name: "Review" }).click();
  await page.getByLabel("Note").fill("Offer a voucher.");
  await page.getByRole("button", { name: "Deny" }).click();
  await expect.poll(() => model.asked.at(-1)?.last).toContain("Offer a voucher.");

  // Nothing can be approved before the warning about outside content could have been seen.
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/outside", (route) => held.then(() => route.continue()), { times: 1 });
  await page.getByRole("link", { name: "Next request" }).click();
  await expect(shown).toContainText(digits);
  await expect(page.getByRole("button", { name: "Deny" })).toBeEnabled();
  await expect(page.getByRole("button", { name: "Approve" })).toBeDisabled();
  release();
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Order").fill("B3");
  await page.getByLabel("Copies").fill("");
  await expect(page.getByLabel("Pin")).toHaveCount(0);
  await page.reload();
  await expect(page.getByRole("region", { name: "What will run" })).toContainText(`order"B3"amount${digits}pin"[hidden]"copies1`);
  await look(page, "approval-edit");
  await page.getByRole("button", { name: "Approve as edited" }).click();
  await expect.poll(() => shop.posted).toEqual([{ path: "/refunds", body: `{"order":"B3","amount":${digits}}` }]);

  await page.getByRole("link", { name: "Next request" }).click();
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByLabel("Price")).toHaveAttribute("aria-invalid", "true");
  await look(page, "approval-form");
  await page.getByLabel("Price").fill("120");
  await page.getByRole("button", { name: "Approve" }).click();
  await expect.poll(() => beadle.call("GET", `/runs/${quote.id}`)).toMatchObject({ output: { price: 120 } });

  await page.getByRole("link", { name: "All requests" }).click();
  await page.getByRole("button", { name: "Decided" }).click();
  const requests = page.getByRole("region", { name: "Requests", exact: true }).getByRole("link");
  await expect(requests).toHaveText([/quoteApproved/, /refundApproved/, /refundDenied/]);
  await requests.nth(1).click();
  await look(page, "approval-decided");

  await signIn(page, beadle, "viewer");
  await open("/approvals");
  await requests.click();
  await expect(shown).toContainText("C3");
  await expect(page.getByRole("button", { name: /Approve|Deny|Edit/ })).toHaveCount(0);
});

test("a change whose outcome is unknown does not look like a new request", async ({ page, beadle, open }) => {
  let sent = 0;
  const dropping = await serve(({ socket }) => {
    sent++;
    socket.destroy();
  });
  await beadle.apply(`{kind: tool, name: pay, type: steps, steps: [{name: post, type: http, method: POST, url: "${dropping.url}"}]}`);
  await beadle.call("POST", "/runs", { target: "tool/pay", input: {} });
  await open("/approvals");
  await page.getByRole("link", { name: /^pay/ }).click();
  await expect(page.getByRole("heading", { name: "pay may have run already" })).toBeVisible();
  await page.getByRole("button", { name: "Send it again" }).click();
  await expect.poll(() => sent).toBe(2);
  await dropping.close();
});
