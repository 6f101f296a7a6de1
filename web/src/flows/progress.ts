import { hasEnded, type Trace } from "@/api/trace";
import type { Step } from "@/api/types";
import { asText, getAt, type JsonObject } from "@/lib/json";
import { parseRef } from "@/lib/names";
import { type Link, nodeOf } from "./graph";

/** What one node has done in a run. A split or a loop has it run many times. */
export type NodeRun = { status: string; steps: Step[] };
export type Progress = Map<string, NodeRun>;

/** Reads from a trace how far each node of the named flow has come. */
export function progressOf({ run, steps }: Trace, flow: string): Progress {
  const visits = new Map<string, Step | undefined>();
  for (const step of steps) {
    if ((step.kind !== "node" && step.kind !== "begin") || parseRef(step.source).name !== flow) continue;
    if (step.kind === "node") visits.set(step.path, step);
    else visits.set(step.path.replace(/\/:begin$/, ""), undefined);
  }
  const progress: Progress = new Map();
  for (const [name, own] of Map.groupBy(visits, ([path]) => path.slice(path.lastIndexOf("/") + 1))) {
    const ended = own.flatMap(([, step]) => step ?? []);
    const unfinished = hasEnded(run) ? "cancelled" : (run?.status ?? "running");
    const status = ended.length < own.length ? unfinished : (ended.find((step) => step.status !== "done")?.status ?? "done");
    progress.set(name, { status, steps: ended });
  }
  if (run) progress.set("start", { status: "done", steps: [] });
  if (run?.status === "done") progress.set("end", { status: "done", steps: [] });
  return progress;
}

export function wasTaken(flow: JsonObject, progress: Progress, { from, to, path, rescue }: Link) {
  const source = progress.get(from);
  if (!source) return false;
  if (rescue) return progress.has(to) && source.steps.some((step) => step.status === "failed");
  // No step tells of the edges that lead into the flow, a split's parts or an agent's branch.
  if (from === "start" || nodeOf(flow, from).type === "split" || asText(getAt(flow, [...path, "branch"]))) return progress.has(to);
  return source.steps.some((step) => step.next?.includes(to));
}
