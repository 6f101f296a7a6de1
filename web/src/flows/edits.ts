import { asObject, asText, getAt, type Json, type JsonObject, type Path, renameKey, setAt } from "@/lib/json";
import { freeName } from "@/lib/names";
import { renameUses } from "@/lib/rename";
import { edgeId, edgesOf, isBuiltIn, laterThan, linksOf, namesOf, nodeOf, nodesOf, rescuerOf } from "./graph";
import { freePlace, isArranged, layoutOf, type Point, pitch, place } from "./layout";

const put = (flow: JsonObject, path: Path, value: Json | undefined) => asObject(setAt(flow, path, value));

export const mayConnect = (flow: JsonObject, from: string, to: string) =>
  from !== "end" && to !== "start" && from !== to && !edgesOf(flow).some((edge) => edge.from === from && edge.to === to);

/** Adds an edge, as the last. */
export const connect = (flow: JsonObject, from: string, to: string): JsonObject =>
  mayConnect(flow, from, to) ? { ...flow, edges: [...edgesOf(flow), { from, to }] } : flow;

/** Leads an edge to another node. A router's prompt or tool goes on answering with the old name, so the edge keeps that. */
function redirect(flow: JsonObject, edge: JsonObject, to: string): JsonObject {
  const { type, use } = nodeOf(flow, asText(edge.from));
  if (type !== "router" || !use || edge.when) return { ...edge, to };
  const { name = edge.to, ...rest } = edge;
  return { ...rest, to, ...(name !== to && { name }) };
}

/** Where a new node goes: into the edge with this index, on a new edge from a node, where a node goes when it fails, or by itself. */
export type Spot = { edge?: number; from?: string; rescues?: string; at?: Point };

/** Where someone who has selected this node or edge expects the next node. With nothing selected, that is before the end. */
export function spotAfter(flow: JsonObject, id = "end"): Spot {
  const edges = edgesOf(flow);
  const selected = edges.findIndex((_, i) => edgeId(i) === id);
  if (selected >= 0) return { edge: selected };
  if (edges.length === 0) return { from: "start" };
  const near = [...edges.keys()].filter((i) => edges[i]?.[id === "end" ? "to" : "from"] === id && !edges[i]?.branch);
  const branches = nodeOf(flow, id).type === "router" && Object.keys(edges[near[0] ?? -1] ?? {}).length > 2;
  if (near.length === 1 && !branches) return { edge: near[0] };
  return id !== "end" && namesOf(flow).includes(id) ? { from: id } : {};
}

export function addNode(flow: JsonObject, name: string, node: JsonObject, { edge = -1, from, rescues, at }: Spot): JsonObject {
  const edges = edgesOf(flow);
  const cut = edges[edge];
  let next: JsonObject = { ...flow, nodes: { ...nodesOf(flow), [name]: node } };
  const unused = cut?.to === "end" && edges.every((other) => other === cut || other.from !== cut.from); // no router has a choice yet
  if (cut) next.edges = edges.toSpliced(edge, 1, unused ? { ...cut, to: name } : redirect(flow, cut, name), { from: name, to: cut.to });
  else if (from) next = connect(next, from, name);
  else if (rescues)
    next = put(next, ["nodes", rescues, "on_error"], { go_to: name, message: getAt(flow, ["nodes", rescues, "on_error", "message"]) });
  if (edges.length === 0) next = connect(next, name, "end");
  if (!isArranged(flow)) return next;
  if (at || !cut) return at ? place(next, [[name, at]]) : place(next, []);

  const { places } = layoutOf(flow);
  const above = places.get(asText(cut.from)) ?? { x: 0, y: 0 };
  const below = places.get(asText(cut.to)) ?? above;
  const lack = below.y > above.y ? Math.max(0, above.y + 2 * pitch.y - below.y) : 0;
  for (const [other, { x, y }] of places) if (y >= below.y) places.set(other, { x, y: y + lack });
  return place(next, places.set(name, freePlace(places, { x: above.x, y: above.y + pitch.y })));
}

function withoutRescue(flow: JsonObject, name: string) {
  const { go_to: _, max: __, ...rest } = asObject(nodeOf(flow, name).on_error);
  return put(flow, ["nodes", name, "on_error"], Object.keys(rest).length > 0 ? rest : undefined);
}

/** Removes a node with its edges. If it stood in a plain chain, the gap is closed. */
function removeNode(flow: JsonObject, name: string) {
  const edges = edgesOf(flow);
  const [into, ...moreIn] = edges.filter(({ to }) => to === name);
  const [out, ...moreOut] = edges.filter(({ from }) => from === name);
  // Closing the gap over a condition would let through what that held back.
  const plain = out && !out.when && !out.max && !out.branch && moreIn.length + moreOut.length === 0;
  const heals = plain && mayConnect(flow, asText(into?.from ?? "end"), asText(out.to));
  const kept = edges.map((edge) => (heals && edge === into ? redirect(flow, edge, asText(out.to)) : edge));
  let next: JsonObject = { ...flow, edges: kept.filter(({ from, to }) => from !== name && to !== name) };
  for (const other of namesOf(flow)) if (rescuerOf(nodeOf(flow, other)) === name) next = withoutRescue(next, other);
  return put(put(next, ["nodes", name], undefined), ["layout", name], undefined);
}

/** Removes nodes and links by their ids. */
export function remove(flow: JsonObject, ids: string[]): JsonObject {
  let next: JsonObject = { ...flow, edges: edgesOf(flow).filter((_, i) => !ids.includes(edgeId(i))) };
  for (const { id, from, rescue } of linksOf(flow)) if (rescue && ids.includes(id)) next = withoutRescue(next, from);
  for (const name of Object.keys(nodesOf(flow))) if (ids.includes(name)) next = removeNode(next, name);
  return next;
}

const seenBy = (flow: JsonObject, name: string) => asText(getAt(flow, ["nodes", name, "sees", "messages"]));
/** In sees.messages, these name no node. */
const views = ["last", "all"];

/** Says why a node cannot be given a name, if it cannot. */
export function checkName(flow: JsonObject, from: string, to: string) {
  if (namesOf(flow).includes(to)) return "That name is taken.";
  if (/^\d+$/.test(to)) return "A name needs a letter.";
  const seen = !views.includes(from) && namesOf(flow).some((name) => seenBy(flow, name) === from);
  return seen && views.includes(to) ? `Another node sees this one's messages, where "${to}" has a meaning of its own.` : undefined;
}

/** Renames a node in the edges, templates, conditions and layout too. No router knows one that is new by its old name. */
export function rename(flow: JsonObject, from: string, to: string, isNew = false): JsonObject {
  let next = asObject(renameUses(flow, "nodes", from, to));
  next.edges = edgesOf(next).map((edge) => ({
    ...(edge.to !== from ? edge : isNew ? { ...edge, to } : redirect(flow, edge, to)),
    ...(edge.from === from && { from: to }),
  }));
  for (const name of Object.keys(nodesOf(flow))) {
    if (rescuerOf(nodeOf(flow, name)) === from) next = put(next, ["nodes", name, "on_error", "go_to"], to);
    if (seenBy(flow, name) === from && !views.includes(from)) next = put(next, ["nodes", name, "sees", "messages"], to);
  }
  next.nodes = renameKey(nodesOf(next), from, to);
  return isArranged(next) ? { ...next, layout: renameKey(asObject(next.layout), from, to) } : next;
}

/** Gives an agent node other branches. If one has only changed its name, its edges follow. */
export function setBranches(flow: JsonObject, name: string, branches: Json | undefined): JsonObject {
  const [before, after] = [Object.keys(asObject(nodeOf(flow, name).branches)), Object.keys(asObject(branches))];
  const renamed = (branch: string) => before.length === after.length && !after.includes(branch) && after[before.indexOf(branch)];
  const edges = edgesOf(flow).map((edge) => {
    const branch = edge.from === name && renamed(asText(edge.branch));
    return branch ? { ...edge, branch } : edge;
  });
  return put({ ...flow, edges }, ["nodes", name, "branches"], branches);
}

/** Has the uses follow when one of the flow's variables, an ask node's inputs or a branch's inputs at a path is renamed. */
export function followInput(flow: JsonObject, [field, node, part, branch]: Path, from: string, to: string): JsonObject {
  if (field === "variables") return asObject(renameUses(flow, field, from, to));
  if (field !== "nodes") return flow;
  if (part === "inputs") return asObject(renameUses(flow, `nodes.${node}.output`, from, to));
  const begins = (edge: JsonObject) => edge.from === node && edge.branch === branch;
  const firsts = edgesOf(flow).flatMap((edge) => (begins(edge) ? asText(edge.to) : []));
  const within = laterThan(linksOf(flow), firsts, asText(node));
  const follow = (value: Json | undefined) => asObject(renameUses(value, "args", from, to));
  return {
    ...flow,
    nodes: Object.fromEntries(Object.entries(nodesOf(flow)).map(([name, one]) => [name, within.has(name) ? follow(one) : one])),
    edges: edgesOf(flow).map((edge) => (begins(edge) || within.has(asText(edge.from)) ? follow(edge) : edge)),
  };
}

/** Some nodes, with the edges between them and their places, in the shape of a flow. */
export function excerpt(flow: JsonObject, ids: string[]): JsonObject {
  const names = Object.keys(nodesOf(flow)).filter((name) => ids.includes(name));
  const only = (all: unknown) => Object.fromEntries(names.map((name) => [name, asObject(all)[name]]));
  const edges = edgesOf(flow).filter(({ from, to }) => names.includes(asText(from)) && names.includes(asText(to)));
  return { nodes: only(flow.nodes), edges, layout: only(place(flow, []).layout) };
}

/** Adds an excerpt under names that are free. Its nodes go on referring to each other. */
export function paste(flow: JsonObject, copied: JsonObject): JsonObject {
  let part = copied;
  for (const name of Object.keys(nodesOf(copied))) {
    if (namesOf(flow).includes(name) && !isBuiltIn(name)) part = rename(part, name, freeName(name, [...namesOf(flow), ...namesOf(part)]));
  }
  const added = Object.entries(nodesOf(part)).filter(([name]) => !isBuiltIn(name));
  const inner = edgesOf(part).filter(({ from, to }) => !isBuiltIn(asText(from)) && !isBuiltIn(asText(to)));
  const next = { ...flow, nodes: { ...nodesOf(flow), ...Object.fromEntries(added) }, edges: [...edgesOf(flow), ...inner] };
  if (!isArranged(flow)) return next;
  const theirs = [...layoutOf(part).places].filter(([name]) => !isBuiltIn(name));
  const shift = Math.max(...[...layoutOf(flow).places.values()].map(({ x }) => x)) + pitch.x - Math.min(...theirs.map(([, { x }]) => x));
  return place(
    next,
    theirs.map(([name, { x, y }]) => [name, { x: x + shift, y }]),
  );
}
