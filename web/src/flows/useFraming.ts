import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent } from "react";
import type { Line } from "./LinkLine";
import { size } from "./layout";
import type { Card } from "./NodeCard";

/** Below this, names cannot be read. */
const readable = 0.55;
const margin = { top: 60, other: 24 };

/** Keeps what matters in view. It returns a function that frames the flow: all of it, or as much from its start as stays readable. */
export function useFraming(cards: Card[], lines: Line[]) {
  const { setViewport, getViewport, setCenter } = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);

  const fit = () => {
    const [xs, ys] = [cards.map(({ position }) => position.x), cards.map(({ position }) => position.y)];
    // A link that goes round nodes stands out beyond them, with its label.
    for (const { data = {} } of lines) {
      for (const x of data.side === undefined ? (data.way ?? []).map(({ x }) => x) : [data.side]) xs.push(x - size.width / 2);
    }
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    const [across, down] = [Math.max(...xs) + size.width - left, Math.max(...ys) + size.height - top];
    const zoom = Math.min(1, (width - 2 * margin.other) / across, (height - margin.top - margin.other) / down);
    return { zoom: Math.max(zoom, 0.1), middle: left + across / 2, top };
  };
  const frame = (whole = false) => {
    const start = cards[0]?.position ?? { x: 0, y: 0 };
    const fitted = fit();
    const { zoom, middle, top } = whole || fitted.zoom >= readable ? fitted : { zoom: 0.8, middle: start.x + size.width / 2, top: start.y };
    void setViewport({ zoom, x: width / 2 - middle * zoom, y: margin.top - top * zoom });
  };

  const line = lines.find(({ selected }) => selected);
  const focus = cards.find(({ id, selected }) => selected || id === line?.source);
  const reveal = useEffectEvent((resized: boolean) => {
    if (width === 0) return;
    const { x, y, zoom } = getViewport();
    const inView = ({ position }: Card) => {
      const [left, top] = [position.x * zoom + x, position.y * zoom + y];
      return left + size.width * zoom > 40 && left < width - 40 && top > 0 && top + size.height * zoom < height;
    };
    const small = fit().zoom >= readable;
    if (resized && (small || !focus)) frame();
    else if (focus && (resized || !inView(focus))) {
      void setCenter(focus.position.x + size.width / 2, focus.position.y + size.height / 2, { zoom: resized ? 0.8 : zoom });
    }
  });
  // biome-ignore-start lint/correctness/useExhaustiveDependencies: each runs when what it lists changes
  useEffect(() => reveal(true), [width, height]);
  useEffect(() => reveal(false), [focus?.id]);
  const grew = useEffectEvent(() => width > 0 && fit().zoom >= readable && frame());
  useEffect(() => void grew(), [cards.length]);
  // biome-ignore-end lint/correctness/useExhaustiveDependencies: see above
  return frame;
}
