import { asList, asObject, asText, getAt, type JsonObject, type Path } from "@/lib/json";

/** A line on the canvas: an edge, or the way that a node goes when it fails. */
export type Link = { id: string; from: string; to: string; path: Path; label: string; rescue?: boolean };

export const isBuiltIn = (name: string) => name === "start" || name === "end";
export const nodesOf = (flow: JsonObject) => asObject(flow.nodes);
export const nodeOf = (flow: JsonObject, name: string) => asObject(getAt(flow, ["nodes", name]));
export const edgesOf = (flow: JsonObject) => asList(flow.edges).map(asObject);
export const namesOf = (flow: JsonObject) => ["start", ...Object.keys(nodesOf(flow)).filter((name) => !isBuiltIn(name)), "end"];
export const edgeId = (index: number) => `edge:${index}`;

/** The node of this flow that a node's failure leads to. */
export function rescuerOf(node: JsonObject) {
  const { go_to, flow } = asObject(node.on_error);
  return flow ? "" : asText(go_to);
}

/** Whether the flow goes on in some way after the node fails. */
export function handlesErrors({ on_error }: JsonObject) {
  const { then = on_error, go_to, flow } = asObject(on_error);
  return then === "continue" || !!go_to || !!flow;
}

function labelOf({ branch, name, when, max, default: otherwise }: JsonObject) {
  return [branch, name ?? when, otherwise && "otherwise", max && `at most ${asText(max)}×`]
    .filter(Boolean)
    .map((part) => asText(part))
    .join(" · ");
}

/** Every link whose two ends exist. */
export function linksOf(flow: JsonObject): Link[] {
  const names = new Set(namesOf(flow));
  const edges = edgesOf(flow).map((edge, i) => ({
    id: edgeId(i),
    from: asText(edge.from),
    to: asText(edge.to),
    path: ["edges", i],
    label: labelOf(edge),
  }));
  const rescues = Object.entries(nodesOf(flow)).map(([name, node]) => ({
    id: `rescue:${name}`,
    from: name,
    to: rescuerOf(asObject(node)),
    path: ["nodes", name, "on_error"],
    label: labelOf({ name: "on error", max: getAt(node, ["on_error", "max"]) }),
    rescue: true,
  }));
  return [...edges, ...rescues].filter(({ from, to }) => names.has(from) && names.has(to));
}

/** The nodes that lead to a node, nearest first. */
export function earlierThan(links: Link[], name: string) {
  const into = Map.groupBy(links, (link) => link.to);
  const found = new Set([name]);
  for (const node of found) for (const { from } of into.get(node) ?? []) found.add(from);
  return [...found].slice(1);
}

/** These nodes and all that they lead to, short of one. */
export function laterThan(links: Link[], names: string[], stop: string) {
  const found = new Set(names);
  for (const node of found) for (const { from, to } of links) if (from === node && to !== stop) found.add(to);
  return found;
}

/** The id of the node or link that a path into the flow is about. The flow's own fields have none. */
export function ownerOf(flow: JsonObject, [field, key]: Path = []): string | undefined {
  if (field === "trigger" || (field === "edges" && key === undefined)) return "start";
  if (field === "output") return "end";
  if (field === "nodes") return key === undefined ? undefined : String(key);
  if (field !== "edges") return undefined;
  // An edge that cannot be drawn is left to the end of it that exists.
  const ends = ["from", "to"].map((end) => asText(getAt(flow, [field, key ?? "", end])));
  const known = ends.filter((name) => isBuiltIn(name) || Object.hasOwn(nodesOf(flow), name));
  return known.length === 2 ? edgeId(Number(key)) : (known[0] ?? "start");
}
