import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { Beadle } from "../../e2e/harness/beadle";

const beadle = await Beadle.start();
afterAll(() => beadle.close());

/** What becomes of the console's next writes. */
let line: "up" | "down" | "answers lost" = "up";
const kept = new Map<string, string>();
const direct = fetch;
vi.stubGlobal("fetch", async (request: Request | string, init?: RequestInit) => {
  if (typeof request === "string") return direct(request, init);
  request.headers.set("Authorization", `Bearer ${beadle.key}`);
  if (line === "up" || request.method === "GET") return direct(request);
  if (line === "answers lost") await direct(request);
  throw new TypeError("no connection");
});
vi.stubGlobal("document", { baseURI: `${beadle.url}/`, querySelector: () => null });
vi.stubGlobal("location", new URL(beadle.url));
vi.stubGlobal("window", { setTimeout: () => 0 }); // the tests say when to save
vi.stubGlobal("localStorage", {
  getItem: (key: string) => kept.get(key) ?? null,
  setItem: (key: string, text: string) => kept.set(key, text),
  removeItem: (key: string) => kept.delete(key),
});
const { Draft } = await import("./draft");

let name = "p";
const text = (style: string) => `kind: persona\nname: ${name}\nstyle: ${style}\n`;
const open = async () => (await Draft.open("persona", name)) ?? expect.unreachable();
const onServer = () => beadle.call<{ source: string }>("GET", `/definitions/persona/${name}/draft`).then(({ source }) => source, String);

async function type(draft: Awaited<ReturnType<typeof open>>, style: string) {
  draft.setSource(text(style));
  await draft.save();
}

beforeEach(async () => {
  line = "up";
  name += "p";
  await beadle.apply(text("first"));
});

test("going back to a text that I once saved is another's change like any other", async () => {
  const mine = await open();
  await type(mine, "mine");
  const theirs = await open();
  for (const style of ["theirs", "mine"]) {
    await type(theirs, style);
    await mine.refresh();
    await mine.save();
    expect([mine.state.source, await onServer()]).toEqual([text(style), text(style)]);
  }
});

test("an edit whose answer was lost can be undone", async () => {
  const draft = await open();
  line = "answers lost";
  await type(draft, "regretted");
  draft.undo();
  line = "up";
  const reloaded = await open();
  await reloaded.save();
  await reloaded.save();
  expect(reloaded.state).toMatchObject({ source: text("first"), saving: "saved" });
  expect(await onServer()).toMatch("404");
});

test("typing on through a lost connection is no conflict with oneself", async () => {
  const draft = await open();
  line = "answers lost";
  await type(draft, "one");
  line = "down";
  await type(draft, "two");
  line = "up";
  await draft.save();
  expect(await draft.publish()).toBe(2);
  expect(draft.state.published?.source).toBe(text("two"));
});

test("one tab does not drop what another has not yet sent", async () => {
  const [idle, first, second] = [await open(), await open(), await open()];
  line = "down";
  await type(first, "one");
  await type(second, "two");
  await idle.refresh();
  line = "up";
  const reloaded = await open();
  await reloaded.save();
  expect(await onServer()).toBe(text("two"));
  const next = await open();
  await next.save();
  expect(next.state).toMatchObject({ source: text("one"), conflict: { source: text("two") } });
});

test("publishing never takes along an edit that has not been seen", async () => {
  const mine = await open();
  await type(mine, "mine");
  await type(await open(), "theirs");
  await expect(mine.publish()).rejects.toThrow("changed");
  expect(mine.state).toMatchObject({ source: text("theirs"), published: { version: 1 } });
});

test("a refusal goes when its text does", async () => {
  const draft = await open();
  await type(draft, "x".repeat(1_100_000));
  expect(draft.state.refusal).toMatch("at most");
  draft.undo();
  expect(draft.state).toMatchObject({ saving: "saved", refusal: undefined });
});

test("a number stays as it is typed", async () => {
  const draft = await open();
  for (const typed of ["0.0", "0.00", "0.005"]) {
    draft.set(["n"], JSON.rawJSON(typed));
    await draft.save();
    expect(JSON.stringify(draft.state.value.n)).toBe(typed);
    expect(JSON.stringify((await open()).state.value.n)).toBe(typed);
  }
});
