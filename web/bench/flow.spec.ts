import type { Page } from "@playwright/test";
import { expect, test } from "../e2e/harness";
import { delays, frames, report } from "./measure";

/** A flow of 200 nodes: 20 stages, each a router that leads to three chains of three. */
function largeFlow() {
  const nodes: string[] = [];
  const edges = ["{from: start, to: route_0}"];
  for (let stage = 0; stage < 20; stage++) {
    nodes.push(`route_${stage}: {type: router}`);
    for (const lane of ["a", "b", "c"]) {
      const chain = [0, 1, 2].map((i) => `${lane}${stage}_${i}`);
      nodes.push(...chain.map((name) => `${name}: {type: set, input: "{{input}}."}`));
      edges.push(`{from: route_${stage}, to: ${chain[0]}, ${lane === "c" ? "default: true" : `when: "input == '${lane}'"`}}`);
      edges.push(...chain.map((name, i) => `{from: ${name}, to: ${chain[i + 1] ?? (stage < 19 ? `route_${stage + 1}` : "end")}}`));
    }
  }
  return `kind: flow\nname: large\nnodes:\n  ${nodes.join("\n  ")}\nedges:\n  - ${edges.join("\n  - ")}\n`;
}

async function drag(page: Page, { x, y }: { x: number; y: number }) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  const times = await frames(page, async () => {
    for (let i = 0; i <= 180; i++) await page.mouse.move(x + 100 * Math.sin((i * Math.PI) / 30), y + i / 6);
  });
  await page.mouse.up();
  return times;
}

const emptyPoint = (page: Page) =>
  page.evaluate(() => {
    for (let y = 300; y < 700; y += 7) if (document.elementFromPoint(330, y)?.matches(".react-flow__pane")) return { x: 330, y };
    throw new Error("no empty place was found on the canvas");
  });

test("a flow of 200 nodes", async ({ page, open, beadle }) => {
  const node = (name: string) => page.getByTestId(`rf__node-${name}`);
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await beadle.apply(largeFlow());
  const opening = [];
  for (let i = 0; i < 5; i++) {
    await open("/flows/large");
    const drawn = await page.waitForFunction(() => document.querySelectorAll(".react-flow__edge").length === 241 && performance.now());
    opening.push(Number(await drawn.jsonValue()));
  }
  report("open, from the page's load", opening);

  await node("b0_1").click({ position: { x: 20, y: 15 } });
  const typeInto = (label: string, text: string) =>
    delays(page, "keydown", () => page.getByLabel(label, { exact: true }).pressSequentially(text, { delay: 120 }));
  report("a key in a node's field", await typeInto("Hand on", "The quick brown fox jumps over the lazy dog. "));
  const adding = await delays(page, "submit", async () => {
    for (let i = 0; i < 5; i++) {
      await button("Add node").click();
      await page.keyboard.type("say\n");
      await expect(page.getByRole("dialog")).toHaveCount(0);
    }
  });
  report("adding a node, with a new layout", adding);
  report("a key in a node's name", await typeInto("Node name", "a_much_longer_name_"));

  for (const view of ["close up", "with all in view"]) {
    const box = await node("say").boundingBox();
    if (!box) throw new Error("the node is not drawn");
    report(`a frame of dragging a node, ${view}`, await drag(page, { x: box.x + box.width / 3, y: box.y + box.height / 2 }));
    report(`a frame of panning, ${view}`, await drag(page, await emptyPoint(page)));
    await button("Show all").click();
  }
  await button("Test flow").click();
  const running = await frames(page, async () => {
    await button("Run test").click();
    await expect(node("end")).toHaveAccessibleName("end, done");
  });
  report("a frame of a test run", running);
});
