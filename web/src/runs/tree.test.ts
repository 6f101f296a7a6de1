import { expect, test } from "vitest";
import type { Step } from "@/api/types";
import { rowsOf, treeOf } from "./tree";

test("a loop has rounds, and a node that has only begun has taken no time", () => {
  const at = "2030-01-01T00:00:00Z";
  const usage = { input_tokens: 0, output_tokens: 0, cost: 0 };
  const steps = [
    { kind: "node", path: "a:loop/1/a" },
    { kind: "begin", path: "a:loop/2/a/:begin" },
  ].map((step) => ({ ...step, source: "flow/f@1", started: at, ended: at, usage }) as Step);
  const entries = rowsOf(treeOf({ target: "flow/f@1", created: at }, steps), new Set()).map(({ entry }) => entry);
  expect(entries.map(({ name }) => name)).toEqual(["f", "Loop from a", "Round 1", "a", "Round 2", "a"]);
  expect(entries.filter(({ from, to }) => to !== from)).toEqual([]);
});
