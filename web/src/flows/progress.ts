import { hasEnded, type Trace } from "@/api/trace";
import type { Step } from "@/api/types";
import { asObject, getAt, type JsonObject } from "@/lib/json";
import { parseRef } from "@/lib/names";
import { type Link, nodeOf } from "./graph";

/** What one node has done in a run, and the nodes that it went on to. A split or a loop has it run many times. */
export type NodeRun = { status: string; steps: Step[]; next: Set<string> };
export type Progress = Map<string, NodeRun>;

const passed = (): NodeRun => ({ status: "done", steps: [], next: new Set() });

/** Reads from a trace how far each node of the named flow has come. */
export function progressOf({ run, steps }: Trace, flow: string): Progress {
  const visits = new Map<string, Step | undefined>();
  const handled = new Map<string, string[]>();
  for (const step of steps) {
    if (!["node", "begin", "error"].includes(step.kind) || parseRef(step.source).name !== flow) continue;
    const above = step.path.slice(0, step.path.lastIndexOf("/"));
    if (step.kind === "node") visits.set(step.path, step);
    else if (step.kind === "begin") visits.set(above, undefined);
    else handled.set(above, step.next ?? []);
  }
  const progress: Progress = new Map();
  for (const [path, step] of visits) {
    const name = path.slice(path.lastIndexOf("/") + 1);
    const node = progress.get(name) ?? passed();
    progress.set(name, node);
    if (!step) node.status = hasEnded(run) ? "cancelled" : (run?.status ?? "running");
    else if (node.status === "done") node.status = step.status;
    if (step) node.steps.push(step);
    for (const next of step?.next ?? handled.get(path) ?? []) node.next.add(next);
  }
  if (run) progress.set("start", passed());
  if (run?.status === "done") progress.set("end", passed());
  return progress;
}

export function wasTaken(flow: JsonObject, progress: Progress, { from, to, path, rescue }: Link) {
  const source = progress.get(from);
  if (!source) return false;
  if (rescue) return source.next.has(to) && source.steps.some((step) => step.status === "failed");
  const { branch, when } = asObject(getAt(flow, path));
  if (from !== "start" && nodeOf(flow, from).type !== "split" && !branch) return source.next.has(to);
  // No step tells of the edges that lead into the flow, a split's parts or an agent's branch.
  // One that may have been passed over is lit only if nothing else explains how its node was reached.
  return progress.has(to) && !((when || branch) && [...progress.values()].some(({ next }) => next.has(to)));
}
