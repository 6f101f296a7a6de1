import { layout as arrange, Graph } from "@dagrejs/dagre";
import { asList, asObject, getAt, isObject, type JsonObject } from "@/lib/json";
import { type Link, linksOf, namesOf } from "./graph";

export type Point = { x: number; y: number };
export type Layout = {
  /** Each node's top left corner. */
  places: Map<string, Point>;
  /** For a link that has to go round other nodes, the points on its way. */
  ways: Map<string, Point[]>;
};

export const size = { width: 216, height: 48 };
/** From one node to the next beside it, and below it. */
export const pitch = { x: size.width + 32, y: size.height + 40 };

export const shownLabel = (label: string) => (label.length > 28 ? `${label.slice(0, 27)}…` : label);

type Line = [from: number, to: number, labelWidth: number];
let last: { key: string; centres: Point[]; ways: Point[][] } | undefined;

/** Works on numbers, so that an edit which leaves the shape alone, such as a rename, costs nothing. */
function arranged(count: number, lines: Line[]) {
  const key = JSON.stringify([count, lines]);
  if (last?.key === key) return last;
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ nodesep: pitch.x - size.width, ranksep: pitch.y - size.height, ranker: count > 60 ? "tight-tree" : "network-simplex" });
  for (let i = 0; i < count; i++) graph.setNode(`n${i}`, { ...size });
  for (const [i, [from, to, width]] of lines.entries())
    graph.setEdge(`n${from}`, `n${to}`, { width, height: width && 20, labelpos: "c" }, `e${i}`);
  arrange(graph);
  last = {
    key,
    centres: Array.from({ length: count }, (_, i) => graph.node(`n${i}`)),
    ways: lines.map(([from, to], i) => graph.edge(`n${from}`, `n${to}`, `e${i}`).points.slice(1, -1)),
  };
  return last;
}

function automatic(names: string[], all: Link[]): Layout {
  const index = new Map(names.map((name, i) => [name, i]));
  const links = all.filter(({ from, to }) => from !== to);
  const lines = links.map(
    ({ from, to, label }): Line => [index.get(from) ?? 0, index.get(to) ?? 0, label ? (label.length > 10 ? 180 : 72) : 0],
  );
  if (!links.some(({ to }) => to === "end")) lines.push([0, names.length - 1, 0]); // which keeps end below start
  const { centres, ways } = arranged(names.length, lines);
  const corner = ({ x, y }: Point) => ({ x: Math.round(x - size.width / 2), y: Math.round(y - size.height / 2) });
  return {
    places: new Map(centres.map((centre, i) => [names[i] ?? "", corner(centre)])),
    ways: new Map(links.map(({ id }, i) => [id, ways[i] ?? []])),
  };
}

/** The first point at or to the right of the wanted one that no node covers. */
export function freePlace(places: Map<string, Point>, wanted: Point): Point {
  const covered = [...places.values()].some(({ x, y }) => Math.abs(x - wanted.x) < size.width && Math.abs(y - wanted.y) < size.height);
  return covered ? freePlace(places, { x: wanted.x + pitch.x, y: wanted.y }) : wanted;
}

export const isArranged = (flow: JsonObject) => isObject(flow.layout);

/** For a link that leads back up, how far to the right it goes, so that no node covers it or its label. */
export function sideOf(places: Map<string, Point>, { from, to, label }: Link) {
  const [low, high] = [places.get(from), places.get(to)];
  if (!low || !high || high.y >= low.y + size.height) return undefined;
  const room = Math.max(24, 12 + shownLabel(label).length * 3);
  const beside = [...places.values()].filter(({ y }) => y > high.y - size.height && y < low.y + size.height).sort((a, b) => a.x - b.x);
  let side = Math.max(low.x, high.x) + size.width + room;
  for (const { x } of beside) if (x < side + room) side = Math.max(side, x + size.width + room);
  return side;
}

/** Where everything is drawn: as the flow's layout says or, if it has none, automatically. */
export function layoutOf(flow: JsonObject, links = linksOf(flow)): Layout {
  const names = namesOf(flow);
  if (!isArranged(flow)) return automatic(names, links);
  const places = new Map<string, Point>();
  for (const name of names) {
    const [x, y] = asList(getAt(flow, ["layout", name])).map((n) => Number(JSON.stringify(n)));
    if (Number.isFinite(x) && Number.isFinite(y)) places.set(name, { x: x ?? 0, y: y ?? 0 });
  }
  for (const name of names.filter((name) => !places.has(name))) {
    const above = places.get(links.find(({ from, to }) => to === name && places.has(from))?.from ?? "") ?? { x: 0, y: -pitch.y };
    places.set(name, freePlace(places, { x: above.x, y: above.y + pitch.y }));
  }
  return { places, ways: new Map() };
}

/** Moves some nodes. From then on, the flow says where each of its nodes is. */
export function place(flow: JsonObject, moved: Iterable<[string, Point]>): JsonObject {
  const places = [...new Map([...layoutOf(flow).places, ...moved])];
  const written = Object.fromEntries(places.map(([name, { x, y }]) => [name, [Math.round(x), Math.round(y)]]));
  return { ...flow, layout: { ...asObject(flow.layout), ...written } };
}
