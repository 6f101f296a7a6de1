import { expect, test } from "vitest";
import { renameStep } from "./rename";
import { insertables } from "./values";

const tool = (get: string, read: string) => ({
  inputs: { order: {} },
  steps: [
    { name: "first", type: "condition", when: "true", skip: [get, "get_all"] },
    { name: get, type: "http", url: "https://shop.example/{{inputs.order}}" },
    { name: "get_all", type: "condition", when: `steps${read}.ok && steps.get_all.ok && "steps.get" != x.steps.get` },
    {
      name: "each",
      type: "repeat",
      over: `{{steps.${get}.body.items}}`,
      steps: [{ name: "post", type: "http", json: { when: `steps.get {{ steps.${get} }}` } }],
    },
  ],
  output: `{{steps.${get}.body}} {{steps.get_all.output}} {{inputs.steps.get}}`,
});

test("renaming a step changes its uses and nothing that only looks like one", () => {
  expect(renameStep(tool("get", ".get"), ["steps", 1], "find")).toEqual(tool("find", ".find"));
  const hyphened = renameStep(tool("get", ".get"), ["steps", 1], "look-up");
  expect(hyphened).toEqual(tool("look-up", '["look-up"]'));
  expect(renameStep(tool("look-up", '["look-up"]'), ["steps", 1], "get")).toEqual(tool("get", ".get"));
});

test("a field is offered only what has run before it, with the fields of the last test", () => {
  const tested = (name: string) => (name === "get" ? { status: 200, body: { items: [{ sku: "K" }] } } : undefined);
  const offered = (...path: (string | number)[]) =>
    insertables(tool("get", ".get"), path, tested, ["KEY"]).map((value) => value.path.join("."));
  expect(offered("steps", 1, "url")).toEqual(["inputs.order", "steps.first.output", "user", "now"]);
  expect(offered("steps", 3, "steps", 0, "json", "name")).toEqual(
    expect.arrayContaining(["item.sku", "steps.get.body.items.0.sku", "secrets.KEY"]),
  );
  expect(offered("output")).toEqual(expect.not.arrayContaining(["item", "secrets.KEY", "steps.post.body"]));
});
