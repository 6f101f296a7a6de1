import { expect, test, vi } from "vitest";
import type { Trace } from "@/api/trace";
import { readYaml } from "@/definition/yaml";
import { linksOf } from "./graph";
import { progressOf, wasTaken } from "./progress";

vi.mock("@/lib/place", () => ({ root: "/", project: "default", serverUrl: String })); // which reads the page's address

test("the path goes on past a failure that was handled, and leaves out a shortcut that was not taken", () => {
  const flow = readYaml(`
nodes: {a: {on_error: continue}, b: {on_error: {go_to: c}}, c: {}}
edges: [{from: start, to: a}, {from: start, to: c, when: "false"}, {from: a, to: b}, {from: b, to: end}, {from: c, to: end}]`);
  const steps = [
    { kind: "node", path: "a", status: "failed" },
    { kind: "error", path: "a/:error-1", next: ["b"] },
    { kind: "node", path: "b", status: "failed" },
    { kind: "error", path: "b/:error-1", next: ["c"] },
    { kind: "node", path: "c", next: ["end"] },
  ].map((step) => ({ source: "flow/f@1", status: "done", ...step }));
  const progress = progressOf({ run: { status: "done" }, steps } as Trace, "f");
  const taken = linksOf(flow).filter((link) => wasTaken(flow, progress, link));
  expect(taken.map(({ from, to }) => `${from}>${to}`)).toEqual(["start>a", "a>b", "c>end", "b>c"]);
});
