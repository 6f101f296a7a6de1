import "./canvas.css";
import { type Connection, type OnConnectEnd, type OnNodesChange, ReactFlow, useReactFlow } from "@xyflow/react";
import { type KeyboardEvent, memo, type SetStateAction, useMemo, useState } from "react";
import type { Draft } from "@/definition/draft";
import { useDraft } from "@/definition/useDraft";
import { useForm } from "@/forms/Form";
import { Controls } from "./Controls";
import { connect, mayConnect } from "./edits";
import { edgeId, edgesOf } from "./graph";
import { type Line, LinkLine } from "./LinkLine";
import { type Point, place, size } from "./layout";
import { type Card, NodeCard } from "./NodeCard";
import { useDrawing } from "./useDrawing";
import { useActions, useShown } from "./useFlow";
import { useFraming } from "./useFraming";

const nodeTypes = { card: NodeCard };
const edgeTypes = { line: LinkLine };
const adding = ["Control", "Meta", "Shift"];
const grid: [number, number] = [4, 4];

type Select = (ids: SetStateAction<string[]>) => void;

/** Enter on a node calls onOpen, so that its settings are not many tabs away. */
export function Canvas({ onSelect, onOpen }: { onSelect: Select; onOpen: () => void }) {
  const { draft } = useDraft();
  const { readOnly = false } = useForm();
  const { selected } = useShown();
  const { remove, select } = useActions();
  const { cards, lines } = useDrawing();
  const frame = useFraming(cards, lines);
  const pressed = (event: KeyboardEvent<HTMLElement>) => {
    if ((event.ctrlKey || event.metaKey) && event.key === "a") select(cards.map(({ id }) => id));
    else if ((event.key === "Delete" || event.key === "Backspace") && !readOnly && selected.length > 0) {
      event.currentTarget.focus(); // what has the focus is about to go
      remove(selected);
    } else if (event.key === "Enter" && (event.target as Element).matches(".react-flow__node")) onOpen();
    else return;
    event.preventDefault();
  };
  return (
    <section aria-label="Canvas" tabIndex={-1} onKeyDown={pressed} className="relative min-h-0 min-w-0 flex-1 outline-none">
      <Controls empty={cards.length === 2} onFrame={frame} />
      <Surface {...{ draft, cards, lines, readOnly, onSelect }} />
    </section>
  );
}

type Props = { draft: Draft; cards: Card[]; lines: Line[]; readOnly: boolean; onSelect: Select };

const Surface = memo(({ draft, cards, lines, readOnly, onSelect }: Props) => {
  const { add, select } = useActions();
  const { screenToFlowPosition } = useReactFlow();
  // A drag is kept here, and is one edit of the draft when it ends.
  const [dragged, setDragged] = useState<Map<string, Point>>();

  const handlers = useMemo(() => {
    const selectionChanged = (changes: { id: string; selected: boolean }[]) => {
      if (changes.length === 0) return;
      const changed = new Set(changes.map(({ id }) => id));
      onSelect((ids) => [...ids.filter((id) => !changed.has(id)), ...changes.filter(({ selected }) => selected).map(({ id }) => id)]);
    };
    const onNodesChange: OnNodesChange<Card> = (changes) => {
      selectionChanged(changes.getByType("select"));
      const moves = changes.getByType("position");
      if (moves.length === 0) return;
      const places = new Map(moves.flatMap(({ id, position }) => (position ? [[id, position] as const] : [])));
      if (moves[0]?.dragging) return setDragged(places);
      draft.update((flow) => place(flow, places), `move ${[...places.keys()]}`);
      setDragged(undefined);
    };
    const link = (from: string, to: string) => {
      if (!mayConnect(draft.state.value, from, to)) return;
      draft.update((flow) => connect(flow, from, to));
      select([edgeId(edgesOf(draft.state.value).length - 1)], "settings");
    };
    // A line that is let go over a node leads to that node, and one over nothing to a new one.
    const onConnectEnd: OnConnectEnd = (event, { isValid, fromNode, fromHandle }) => {
      const point = "changedTouches" in event ? event.changedTouches[0] : event;
      if (isValid || !fromNode || !point) return;
      const under = document.elementFromPoint(point.clientX, point.clientY);
      const other = under?.closest<HTMLElement>(".react-flow__node")?.dataset.id;
      const { x, y } = screenToFlowPosition({ x: point.clientX, y: point.clientY });
      if (other) fromHandle?.type === "source" ? link(fromNode.id, other) : link(other, fromNode.id);
      else if (under?.closest(".react-flow") && fromHandle?.type === "source") add({ from: fromNode.id, at: { x: x - size.width / 2, y } });
    };
    return {
      onNodesChange,
      onConnectEnd,
      onConnect: ({ source, target }: Connection) => link(source, target),
      onEdgesChange: (changes: { getByType(type: "select"): { id: string; selected: boolean }[] }) =>
        selectionChanged(changes.getByType("select")),
      isValidConnection: ({ source, target }: Connection | Line) => mayConnect(draft.state.value, source, target),
    };
  }, [draft, add, select, onSelect, screenToFlowPosition]);

  const nodes = dragged
    ? cards.map((card) => (dragged.has(card.id) ? { ...card, position: dragged.get(card.id) ?? card.position } : card))
    : cards;
  const moving = dragged && [...dragged.keys()].join();
  const edges = useMemo(() => {
    const names = new Set(moving?.split(","));
    return moving ? lines.map((line) => (names.has(line.source) || names.has(line.target) ? { ...line, data: {} } : line)) : lines;
  }, [lines, moving]);
  return (
    <ReactFlow
      {...{ nodes, edges, nodeTypes, edgeTypes }}
      {...handlers}
      nodesDraggable={!readOnly}
      nodesConnectable={!readOnly}
      edgesFocusable={false} // the keyboard reaches them through their node's settings
      deleteKeyCode={null}
      panActivationKeyCode={null}
      multiSelectionKeyCode={adding}
      nodeDragThreshold={3}
      connectionRadius={30}
      minZoom={0.1}
      snapToGrid
      snapGrid={grid}
      panOnScroll
    />
  );
});
