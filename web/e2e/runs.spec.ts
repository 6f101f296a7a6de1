import { expect, look, signIn, test } from "./harness";

type Run = { id: string };

const orderTool = (shop: string) => `{kind: tool, name: order_status, type: steps, inputs: {order: {type: string}},
  steps: [{name: get, type: http, url: "${shop}/orders/{{inputs.order}}"}]}`;

test("runs are found, read as a trace, and counted", async ({ page, beadle, model, shop, open }) => {
  await open("/runs");
  await expect(page.getByRole("heading", { name: "No runs yet" })).toBeVisible();
  await beadle.apply(`${orderTool(shop.url)}
---
{kind: agent, name: expert, description: Knows the orders., tools: [order_status]}
---
{kind: agent, name: support, tools: [agent/expert]}`);
  model.script = ({ last, role, tools }) => {
    if (last === "Break") return { status: 400, error: "the model is unwell" };
    if (role === "tool") return last.includes("shipped") ? "Order **A1** has shipped." : "I cannot find it.";
    if (!last.includes("order")) return "You are welcome.";
    return tools.includes("expert")
      ? { call: "expert", with: { input: last } }
      : { call: "order_status", with: { order: last.slice(-3, -1) } };
  };
  const say = (input: string, thread: string) =>
    beadle.call("POST", "/runs", { target: "agent/support", input, thread, user: `customer-${thread}`, metadata: { page: "checkout" } });
  await say("Where is order A1?", "1");
  await say("<b>Thanks</b>", "1");
  await say("Where is order B2?", "2");
  await say("Break", "3");

  const rows = page.getByRole("region", { name: "Runs" }).getByRole("link");
  await page.reload();
  await expect(rows).toHaveCount(4);
  await page.getByRole("button", { name: "Filters" }).click();
  await look(page, "runs");
  await page.getByLabel("Status").selectOption("done");
  await page.getByRole("searchbox", { name: "Search inputs" }).fill("SHIPPED");
  await expect(rows).toHaveCount(1);
  await page.reload();
  await expect(page.getByRole("searchbox", { name: "Search inputs" })).toHaveValue("SHIPPED");
  await rows.click();

  const details = page.getByRole("region", { name: "Details" });
  await expect(details.getByRole("region", { name: "Metadata" })).toContainText("checkout");
  await expect(details).toContainText("480 in, 120 out");
  const request = page.getByRole("treeitem", { name: /^get/ });
  await expect(request).toHaveAttribute("aria-level", "4");
  await page.getByRole("treeitem", { name: /^order_status Outside/ }).click();
  await page.keyboard.press("ArrowDown");
  await expect(details.getByRole("region", { name: "Output" })).toContainText("kettle");
  await look(page, "run");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await expect(request).toBeHidden();

  await open("/runs/conversations");
  await look(page, "conversations");
  await page.getByRole("link", { name: "Where is order A1?" }).click();
  await expect(page.getByRole("article")).toHaveText([/A1\?Order A1 has shipped/, /<b>Thanks<\/b>You are welcome/]);
  await look(page, "conversation");

  await open("/runs/charts");
  await expect(page.getByRole("row", { name: "agent/support" })).toContainText(/^agent\/support41/);
  await page.getByRole("slider", { name: "Runs over time" }).focus();
  await page.keyboard.press("Home");
  await expect(page.getByRole("region", { name: "Runs" })).toContainText("0 runs");
  await page.getByRole("button", { name: "7 days" }).click();
  await look(page, "charts");

  await page.getByRole("link", { name: "Errors" }).click();
  await expect(page.getByRole("region", { name: "Errors" }).getByRole("link")).toHaveText([/unwell.*Run failed/, /404.*Handled/s]);
  await look(page, "errors");
  await page.getByRole("link", { name: "Handled" }).click();
  await expect(details.getByRole("alert")).toContainText("404");

  await page.goBack();
  await page.getByRole("link", { name: "Run failed" }).click();
  model.script = () => "Better now.";
  await page.getByRole("button", { name: "Run again" }).click();
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(details.getByRole("region", { name: "Output" })).toHaveText("Better now.");
});

test("a flow's run is sent an event, retried and cancelled, live", async ({ page, beadle, model, open }) => {
  await beadle.apply(`{kind: prompt, name: thank, text: "Thank {{input}}"}
---
kind: flow
name: billing
nodes: {payment: {type: wait, event: paid}, each: {type: split, by: items}, thanks: {type: prompt, use: thank}, all: {type: merge}}
edges: [{from: start, to: payment}, {from: payment, to: each}, {from: each, to: thanks}, {from: thanks, to: all}, {from: all, to: end}]`);
  const start = () => beadle.call<Run>("POST", "/runs", { target: "flow/billing", input: "Invoice 7" });
  const header = page.getByRole("main").locator("header");
  model.script = ({ last }) => (last.includes("B2") ? { status: 400, error: "not today" } : "Thank you.");
  await open(`/runs/${(await start()).id}`);
  await expect(page.getByText("Waiting for the event paid.")).toBeVisible();
  await look(page, "run-waiting");
  await page.getByRole("button", { name: "Send an event" }).click();
  await page.getByLabel("Data").fill('["A1", "B2"');
  await expect(page.getByRole("alert")).toContainText("not JSON");
  await page.getByLabel("Data").fill('["A1", "B2"]');
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await expect(header).toContainText("Failed");
  await look(page, "run-failed");
  model.script = () => "Thank you too.";
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(header).toContainText("Done");
  await expect(page.getByRole("region", { name: "Output" })).toContainText("Thank you too.");
  await expect(page.getByRole("treeitem", { name: /^all/ })).toBeVisible();

  await open(`/runs/${(await start()).id}`);
  await page.getByRole("button", { name: "Cancel the run" }).click();
  await page.getByRole("button", { name: "End the run" }).click();
  await expect(header).toContainText("Cancelled");

  await signIn(page, beadle, "viewer");
  await open(`/runs/${(await start()).id}`);
  await expect(header).toContainText("Waiting");
  await expect(header.getByRole("button")).toHaveAccessibleName("Copy the run's id");
});
