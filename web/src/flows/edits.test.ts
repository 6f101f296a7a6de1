import { expect, test } from "vitest";
import { readYaml } from "@/definition/yaml";
import { addNode, checkName, excerpt, followInput, paste, remove, rename, setBranches, spotAfter } from "./edits";
import { edgesOf } from "./graph";
import { layoutOf, sideOf, size } from "./layout";

const flow = readYaml(`
nodes:
  route: {type: router, use: tool/pick}
  a: {type: say, on_error: {go_to: b, max: 2}}
  b: {type: prompt, sees: {messages: a}, with: {x: "{{nodes.a.output}}"}, on_error: {flow: other, go_to: a}}
edges:
  - {from: start, to: route}
  - {from: route, to: a, default: true}
  - {from: a, to: b, when: "nodes.a.output != 'nodes.a'"}
  - {from: b, to: end}
layout: {start: [0, 0], route: [0, 88], a: [0, 176], b: [0, 264], end: [0, 352]}
`);
const ends = (of: typeof flow) => edgesOf(of).map(({ from, to }) => `${from}>${to}`);

test("a rename follows every use, and changes no behaviour", () => {
  expect(rename(flow, "a", "my-a")).toMatchObject({
    nodes: { b: { sees: { messages: "my-a" }, with: { x: "{{nodes.my-a.output}}" }, on_error: { go_to: "a" } } },
    edges: [{}, { to: "my-a", name: "a" }, { from: "my-a", when: `nodes["my-a"].output != 'nodes.a'` }, {}],
    layout: { "my-a": [0, 176] },
  });
  expect(rename(flow, "b", "c")).toHaveProperty("nodes.a.on_error.go_to", "c");
  expect(["end", "b", "7", "all", "fine"].map((name) => !!checkName(flow, "a", name))).toEqual([true, true, true, true, false]);
});

test("a new node goes into a chain, but beside a router's branch", () => {
  expect(ends(addNode(flow, "n", {}, spotAfter(flow, "a")))).toEqual(["start>route", "route>a", "a>n", "n>b", "b>end"]);
  expect(ends(addNode(flow, "n", {}, spotAfter(flow, "route")))).toEqual([...ends(flow), "route>n"]);
  expect(ends(addNode({}, "n", {}, spotAfter({})))).toEqual(["start>n", "n>end"]);
});

test("nothing that is added covers another node", () => {
  const added = ["a", "route", "end"].map((id) => addNode(flow, "n", {}, spotAfter(flow, id)));
  for (const next of [...added, paste(flow, excerpt(flow, ["a", "b"]))]) {
    const places = [...layoutOf(next).places.values()];
    const covering = places.filter((p) =>
      places.some((q) => p !== q && Math.abs(p.x - q.x) < size.width && Math.abs(p.y - q.y) < size.height),
    );
    expect(covering).toEqual([]);
  }
});

test("removing a node closes the gap, and leaves nothing that leads to it", () => {
  const next = remove(flow, ["b"]);
  expect(ends(next)).toEqual(["start>route", "route>a", "a>end"]);
  expect(next).not.toHaveProperty("nodes.a.on_error");
  expect(next).not.toHaveProperty("layout.b");
  expect(ends(remove(flow, ["route", "b", "start"]))).toEqual(["start>a", "a>end"]);
});

const desk = readYaml(`
nodes:
  route: {type: router, use: sort}
  billing: {type: agent, branches: {escalate: {inputs: {why: {}}}, other: {inputs: {why: {}}}}}
  noted: {type: say, text: "{{args.why}}"}
  kept: {type: say, text: "{{args.why}} {{nodes.ask.output.price}}"}
  ask: {type: ask, inputs: {price: {}}}
edges:
  - {from: route, to: billing}
  - {from: billing, to: noted, branch: escalate, when: "args.why != ''"}
  - {from: billing, to: kept, branch: other}
  - {from: start, to: ask}
  - {from: ask, to: route, when: "nodes.ask.output.price > 5"}
`);

test("a router's edge keeps the name that its prompt answers with", () => {
  const inserted = addNode(desk, "n", {}, { edge: 0 });
  expect(edgesOf(inserted)[0]).toEqual({ from: "route", to: "n", name: "billing" });
  expect(remove(inserted, ["n"])).toEqual(desk);
  expect(edgesOf(rename(desk, "billing", "money"))[0]).toEqual({ from: "route", to: "money", name: "billing" });
  expect(edgesOf(rename(desk, "billing", "money", true))[0]).toEqual({ from: "route", to: "money" });
});

test("a gap is not closed over a condition", () => {
  expect(ends(remove(desk, ["ask"]))).not.toContain("start>route");
});

test("edges follow a renamed branch, and templates a renamed input", () => {
  const branches = (names: string[]) => edgesOf(setBranches(desk, "billing", Object.fromEntries(names.map((name) => [name, {}]))));
  expect(branches(["raise", "other"]).slice(1, 3)).toMatchObject([{ branch: "raise" }, { branch: "other" }]);
  expect(branches(["other"])).toEqual(desk.edges);
  expect(followInput(desk, ["nodes", "billing", "branches", "escalate", "inputs"], "why", "cause")).toMatchObject({
    nodes: { noted: { text: "{{args.cause}}" }, kept: { text: expect.stringContaining("args.why") } },
    edges: [{}, { when: "args.cause != ''" }, {}, {}, {}],
  });
  expect(followInput(desk, ["nodes", "ask", "inputs"], "price", "cost")).toMatchObject({
    nodes: { kept: { text: "{{args.why}} {{nodes.ask.output.cost}}" } },
    edges: [{}, {}, {}, {}, { when: "nodes.ask.output.cost > 5" }],
  });
});

test("a loop goes round the nodes beside it", () => {
  const places = new Map(Object.entries({ a: { x: 0, y: 0 }, b: { x: 150, y: 100 }, c: { x: 0, y: 200 } }));
  expect(sideOf(places, { id: "", from: "c", to: "a", path: [], label: "" })).toBeGreaterThan(150 + size.width);
});
