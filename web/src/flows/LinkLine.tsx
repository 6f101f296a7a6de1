import { BaseEdge, type Edge, type EdgeProps } from "@xyflow/react";
import { memo } from "react";
import { type Point, size } from "./layout";

export type Line = Edge<{ way?: Point[]; side?: number }, "line">;

const curve = (a: Point, b: Point) => `C${a.x},${(a.y + b.y) / 2} ${b.x},${(a.y + b.y) / 2} ${b.x},${b.y}`;

/** A link that leads back up goes round the right of its two nodes. */
function route(
  from: Point,
  to: Point,
  { way = [], side = Math.max(from.x, to.x) + size.width / 2 + 24 }: Line["data"] = {},
): [string, Point] {
  if (to.y < from.y) {
    const [low, high] = [from.y + 16, to.y - 20];
    const path = `M${from.x},${from.y}q0,16 16,16H${side - 12}q12,0 12,-12V${high + 12}q0,-12 -12,-12H${to.x + 12}q-12,0 -12,12V${to.y}`;
    return [path, { x: side, y: (low + high) / 2 }];
  }
  const points = way.length > 1 ? [from, ...way, to] : [from, to];
  const path = points.map((point, i) => (i === 0 ? `M${point.x},${point.y}` : curve(points[i - 1] ?? point, point))).join("");
  return [path, (way.length > 1 && way[way.length >> 1]) || { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }];
}

export const LinkLine = memo(({ sourceX, sourceY, targetX, targetY, data, label }: EdgeProps<Line>) => {
  const [path, middle] = route({ x: sourceX, y: sourceY }, { x: targetX, y: targetY - 6 }, data);
  return (
    <>
      <BaseEdge path={path} label={label} labelX={middle.x} labelY={middle.y} labelBgPadding={[6, 3]} labelBgBorderRadius={6} />
      <path d={`M${targetX},${targetY}l-4.5,-7h9z`} className="arrow" />
    </>
  );
});
