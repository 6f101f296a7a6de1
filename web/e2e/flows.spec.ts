import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { parse } from "yaml";
import { expect, look, signIn, test } from "./harness";
import type { Beadle } from "./harness/beadle";

function screen(page: Page) {
  const panel = page.getByRole("complementary", { name: "Details" });
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const field = (label: string) => panel.getByLabel(label, { exact: true });
  const node = (name: string) => page.getByTestId(`rf__node-${name}`);
  return {
    panel,
    button,
    field,
    node,
    edge: (from: string, to: string) => page.getByRole("img", { name: new RegExp(`^${from} to ${to}\\b`) }),
    select: (name: string) => node(name).click({ position: { x: 20, y: 15 } }),
    more: () =>
      panel
        .getByRole("button", { name: /^More:/ })
        .last()
        .click(),
    async add(type: string, name: string, by = "Add node") {
      await button(by).click();
      await page
        .getByRole("dialog")
        .getByRole("button", { name: new RegExp(`^${type} `) })
        .click();
      await field("Node name").fill(name);
    },
    async connect(to: string) {
      await button("Connect to…").click();
      await page.getByRole("menuitem", { name: to, exact: true }).click();
    },
    async create(opener: string, name: string) {
      await button(opener).first().click();
      await page.getByRole("dialog").getByRole("textbox", { name: "Name" }).fill(name);
      await button("Create").click();
      await expect(page.getByRole("heading", { level: 1, name })).toBeVisible();
    },
    async publish() {
      await button("Publish").click();
      await expect(page.getByText("Version 1", { exact: true }).first()).toBeVisible();
    },
  };
}

const saved = (beadle: Beadle, name: string) =>
  expect.poll(() => beadle.call<{ source: string }>("GET", `/definitions/flow/${name}/draft`).then(({ source }) => parse(source), String));

test("the invoice flow is built, tested, published and triggered", async ({ page, open, beadle, model }) => {
  const { panel, button, field, node, edge, select, more, add, connect, create, publish } = screen(page);
  const sample = (name: string) => join(import.meta.dirname, "../../examples/invoices/samples", name);
  const cabinet = join(beadle.folder, "shared");
  let answer = () => {};
  const asked = new Promise<void>((resolve) => {
    answer = resolve;
  });
  model.script = async ({ last }) => {
    await asked;
    return JSON.stringify(last.includes("F-7731") ? { supplier: "Desks", total: 2400 } : { supplier: "Paper", total: 40 });
  };

  await open("/flows");
  await create("New flow", "invoices");
  await look(page, "flow-empty");
  await button("Add the first node").click();
  await look(page, "flow-palette");
  await expect(page.getByRole("dialog").getByLabel("Search")).toBeFocused();
  await page.keyboard.type("spl");
  await page.keyboard.press("Enter");
  await field("By").selectOption("files");
  await add("Process", "read");
  await add("Prompt", "fields");
  await expect(node("fields")).toContainText("prompt is required");

  await create("New prompt", "invoice_fields");
  await page.getByLabel("Text", { exact: true }).fill("Copy this invoice's fields.");
  for (const [i, name] of ["supplier", "total"].entries()) {
    await button("Add field").click();
    await page
      .getByRole("group", { name: `field ${i + 1}` })
      .getByLabel("Name")
      .fill(name);
  }
  await page.getByRole("group", { name: "field 2" }).getByLabel("Type").selectOption("Number");
  await publish();
  await page.goBack();
  await select("fields");
  await field("Prompt").selectOption("invoice_fields");
  await expect(panel.getByRole("group", { name: "About invoice_fields" })).toContainText("Modelsmain");
  await expect(panel.getByRole("alert")).toHaveCount(0);
  await look(page, "flow-node");

  await add("Router", "amount");
  await add("Sink", "record");
  await create("New connection", "cabinet");
  await page.getByLabel("Path", { exact: true }).fill(cabinet);
  await publish();
  await page.goBack();
  await select("record");
  await field("Use").selectOption("cabinet");
  await panel.getByRole("button", { name: "Insert value" }).first().click();
  await page.getByRole("menuitem", { name: /^input\.supplier/ }).click();
  await expect(field("Name")).toHaveValue("{{input.supplier}}");
  await add("Sink", "original");
  await field("Use").selectOption("cabinet");
  await field("What").selectOption("files");
  await field("Name").fill("{{input.supplier}}");
  await add("Set", "filed");
  await field("Form of Hand on").selectOption("Fields");
  await button("Add to Hand on").click();
  await field("Name of Hand on 1").fill("filed_as");
  await field("Value of filed_as").fill("{{nodes.record.output.name}}");
  await select("merge");
  await field("Node name").fill("all");
  await field("As").selectOption("json");

  await select("amount");
  await add("Ask", "approve", "Add a branch");
  await field("Message").fill("File the invoice {{files.0.name}}?");
  await connect("record");
  await add("Set", "refused", "Add an error route");
  await field("Hand on").fill("Refused: {{error.message}}");
  await connect("all");
  await select("fields");
  await more();
  await button("Set Retry").click();
  await field("Attempts").fill("3");
  await select("amount");
  await expect(panel.getByRole("alert")).toContainText("needs when or default");
  await panel.getByRole("button", { name: /^approve/ }).click();
  await field("Default").check();
  await select("amount");
  await panel.getByRole("button", { name: /^record/ }).click();
  await field("When").fill("input.total <=");
  await expect(edge("amount", "record")).toHaveClass(/error/);
  await field("When").fill("input.total <= 500");
  await expect(edge("amount", "record")).not.toHaveClass(/error/);
  await look(page, "flow-edge");

  await select("start");
  await field("Trigger").selectOption("webhook");
  await button("Generate a token").click();
  const token = await panel.getByRole("region", { name: "Token" }).innerText();
  const address = await panel.getByRole("region", { name: "Address" }).innerText();
  await expect(panel.getByRole("region", { name: "Sample request" })).toContainText(`x-api-token: ${token}`);
  await look(page, "flow-webhook");

  await button("Test flow").click();
  await panel.locator("input[type=file]").setInputFiles(sample("desks.pdf"));
  await button("Run test").click();
  await expect(node("fields")).toHaveAccessibleName("fields, running");
  await expect(node("read")).toHaveAccessibleName("read, done");
  answer();
  await expect(node("approve")).toHaveAccessibleName("approve, waiting");
  await look(page, "flow-waiting");
  await panel.getByRole("button", { name: /^Approve/ }).click();
  await expect(node("end")).toHaveAccessibleName("end, done");
  for (const taken of [edge("split", "read"), edge("amount", "approve"), edge("filed", "all"), edge("all", "end")])
    await expect(taken).toHaveClass(/taken/);
  await expect(edge("amount", "record")).not.toHaveClass(/taken/);
  expect(await readdir(cabinet), "a test stores nothing").toEqual([]);

  await button("Test amount").click();
  await expect(panel.getByRole("region", { name: "Given" })).toContainText('"total": 2400');
  await button("Run this node").click();
  await expect(panel.getByRole("region", { name: "Result" })).toContainText("approve");
  await look(page, "flow-tested");

  await publish();
  const body = new FormData();
  body.set("file", new File([await readFile(sample("paper.pdf"))], "paper.pdf"));
  const hooked = await fetch(`${address}?wait=true`, { method: "POST", headers: { "x-api-token": token }, body });
  expect(await hooked.json()).toMatchObject({ status: "done", output: [{ filed_as: "Paper.json" }] });
  expect((await readdir(cabinet)).sort()).toEqual(["Paper.json", "Paper.pdf"]);
});

const chain = `kind: flow
name: chain
trigger: {type: chat}
nodes:
  first: {type: set, input: "Dear {{input}}"} # greets
  second: {type: set, input: "{{nodes.first.output}}!"}
edges:
  - {from: start, to: first}
  - {from: first, to: second}
  - {from: second, to: end}
`;

test("nodes are renamed, moved, connected, copied and deleted", async ({ page, open, beadle }) => {
  const { panel, button, field, node, edge, select } = screen(page);
  await beadle.apply(chain);
  await open("/flows/chain");
  await select("first");
  await field("Node name").press("End");
  await page.keyboard.type("_one");
  await saved(beadle, "chain").toMatchObject({
    nodes: { second: { input: "{{nodes.first_one.output}}!" } },
    edges: [{ to: "first_one" }, { from: "first_one" }, {}],
  });
  await button("Undo").click();

  await select("first");
  await node("second").click({ modifiers: ["Shift"], position: { x: 20, y: 15 } });
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await saved(beadle, "chain").toMatchObject({ nodes: { second_2: { input: "{{nodes.first_2.output}}!" } } });
  await expect(node("first_2")).toContainText("can never run");
  await button("Back to the flow").click();
  await button("2 to fix").click();
  await page.getByRole("menuitem", { name: /second_2/ }).click();
  await expect(field("Node name")).toHaveValue("second_2");

  await node("start").locator(".source").dragTo(node("first_2"), { steps: 4 });
  await expect(edge("start", "first_2")).toBeAttached();
  await node("second_2").focus();
  await page.keyboard.press("Enter");
  await expect(panel).toBeFocused();
  await button("Connect to…").press("Enter");
  await expect(page.getByRole("menuitem").first()).toBeFocused();
  await page.keyboard.press("End");
  await expect(page.getByRole("menuitem", { name: "end" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(edge("second_2", "end")).toBeAttached();

  await button("Connect to…").press("Escape");
  await expect(node("second_2")).toBeFocused();

  const before = await node("second").boundingBox();
  await node("second").hover({ position: { x: 20, y: 15 } });
  await page.mouse.down();
  await page.mouse.move((before?.x ?? 0) - 60, (before?.y ?? 0) + 40, { steps: 5 });
  await page.mouse.up();
  expect((await node("second").boundingBox())?.x).toBeLessThan((before?.x ?? 0) - 40);
  await saved(beadle, "chain").toHaveProperty("layout.end");
  await button("Tidy up").click();
  await saved(beadle, "chain").not.toHaveProperty("layout");

  await select("second_2");
  await page.keyboard.press("Delete");
  await expect(edge("first_2", "end")).toBeAttached();
  await page.keyboard.press("Control+z");
  await expect(node("second_2")).toBeVisible();
  await page.keyboard.press("Control+Shift+z");
  await expect(node("second_2")).toHaveCount(0);

  await select("first_2");
  await page.keyboard.press("Control+x");
  await expect(node("first_2")).toHaveCount(0);
  await page.keyboard.press("Control+v");
  await expect(node("first_2")).toContainText("can never run");
  await button("Undo").click();
  await button("Undo").click();

  await button("Test flow").click();
  await panel.getByRole("textbox").fill("Sam");
  await page.keyboard.press("Enter");
  await expect(panel.getByRole("log")).toContainText("Dear Sam");
  await expect(node("first_2")).toHaveAccessibleName("first_2, done");
  await look(page, "flow-chat");
  expect((await beadle.call<{ source: string }>("GET", "/definitions/flow/chain/draft")).source).toContain("# greets");
});

test("a tool's arguments and a schedule are forms, which a viewer can only read", async ({ page, open, beadle }) => {
  const { panel, button, field, node, select, add } = screen(page);
  await beadle.apply(`${chain}---
{kind: tool, name: repeat, type: steps, inputs: {text: {type: string}, times: {type: integer}}, output: "{{inputs.text}} x{{inputs.times}}"}`);
  await open("/flows/chain");
  await add("Tool", "again");
  await field("Tool").selectOption("repeat");
  await field("Text").fill("{{input}}");
  await field("Times").fill("3");
  await saved(beadle, "chain").toMatchObject({ nodes: { again: { with: { text: "{{input}}", times: 3 } } } });
  await look(page, "flow-tool");
  await button("Test again").click();
  await field("Input").fill("go");
  await button("Run this node").click();
  await expect(panel.getByRole("region", { name: "Result" })).toContainText("go x3");

  await select("start");
  await field("Trigger").selectOption("schedule");
  await button("Monthly").click();
  await expect(panel.getByRole("list", { name: "Next times" }).getByRole("listitem")).toHaveText(Array(5).fill(/ 1, .*9:00/));
  await look(page, "flow-schedule");
  await select("again");
  await panel.getByRole("button", { name: "Settings" }).click();
  await field("Times").fill("many");
  await button("Test flow").click();
  await button("Run test").click();
  await expect(node("again")).toHaveAccessibleName(/^again, failed, .*integer/);

  await signIn(page, beadle, "viewer");
  await page.reload();
  await select("first");
  await expect(field("Node name")).toBeDisabled();
  await page.keyboard.press("Delete");
  await expect(node("first")).toBeVisible();
  await expect(page.getByRole("button", { name: /^(Add node|Test first|Delete)$/ })).toHaveCount(0);
});
