import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useEffect, useEffectEvent, useId, useMemo, useRef, useState } from "react";
import { cn } from "@/lib/cn";
import { asText } from "@/lib/json";
import { Choice } from "@/ui/Choice";
import { Input } from "@/ui/Input";
import { TimelineRow } from "./TimelineRow";
import { type Entry, type Row, rowsOf } from "./tree";

const rowHeight = 34;

const views = [
  ["all", "All"],
  ["failed", "Failed"],
  ["outside", "Outside"],
] as const;
type View = (typeof views)[number][0];

function matcher(view: View, search: string) {
  const text = search.trim().toLowerCase();
  if (view === "all" && !text) return undefined;
  return ({ name, step }: Entry) =>
    (view === "all" || (view === "outside" ? !!step?.outside : !!step && step.status !== "done")) &&
    (!text || [name, step?.input, step?.output, step?.text, step?.error].some((value) => asText(value).toLowerCase().includes(text)));
}

type Props = { root: Entry; selected: Entry; onSelect: (key: string) => void };

/** A run's steps as a tree, each with a bar for its time. Only the rows in sight are made. */
export function Timeline({ root, selected, onSelect }: Props) {
  const id = useId();
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const [view, setView] = useState<View>("all");
  const [search, setSearch] = useState("");
  const match = useMemo(() => matcher(view, search), [view, search]);
  const rows = useMemo(() => rowsOf(root, closed, match), [root, closed, match]);
  const current = useMemo(() => rows.findIndex(({ entry }) => entry === selected), [rows, selected]);
  const box = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => box.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    // A screen reader needs the selected row even when it is out of sight.
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), Math.max(current, 0)])].sort((a, b) => a - b),
  });
  const reveal = useEffectEvent((_key: string) => current >= 0 && virtual.scrollToIndex(current));
  useEffect(() => void reveal(selected.key), [selected.key]);

  const isOpen = (entry: Entry) => !!match || !closed.has(entry.key);
  const toggle = ({ key }: Entry) => setClosed(new Set(closed.has(key) ? [...closed].filter((one) => one !== key) : [...closed, key]));
  const onKeyDown = (event: KeyboardEvent) => {
    const go = (index: number) => onSelect((rows[Math.max(0, Math.min(index, rows.length - 1))] as Row).entry.key);
    const folds = selected.children.length > 0 && !match;
    const action = {
      ArrowDown: () => go(current + 1),
      ArrowUp: () => go(current - 1),
      PageDown: () => go(current + 15),
      PageUp: () => go(current - 15),
      Home: () => go(0),
      End: () => go(rows.length),
      ArrowRight: () => folds && (isOpen(selected) ? go(current + 1) : toggle(selected)),
      ArrowLeft: () => (folds && isOpen(selected) ? toggle(selected) : onSelect(selected.parent?.key ?? "")),
    }[event.key];
    if (!action || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  };

  return (
    <div className="card flex min-h-0 min-w-0 flex-col overflow-hidden max-lg:max-h-[55dvh]">
      <div className="flex items-center gap-2 border-b p-2">
        <Input
          type="search"
          aria-label="Find a step"
          placeholder="Find a step"
          className="h-7"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <Choice label="Steps to show" value={view} options={views} onChange={setView} />
      </div>
      <div
        ref={box}
        role="tree"
        aria-label="Steps"
        aria-activedescendant={current >= 0 ? `${id}-${current}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        className={cn("group -outline-offset-2 min-h-0 flex-auto overflow-y-auto", current >= 0 && "outline-none")}
      >
        <div className="relative" style={{ height: virtual.getTotalSize() }}>
          {virtual.getVirtualItems().map(({ index, start }) => {
            const { entry, depth } = rows[index] as Row;
            const place = { id: `${id}-${index}`, style: { top: start, height: rowHeight }, depth };
            const state = { selected: index === current, open: isOpen(entry) };
            return <TimelineRow key={entry.key} entry={entry} root={root} {...place} {...state} onSelect={onSelect} onToggle={toggle} />;
          })}
        </div>
      </div>
      {match && rows.length === 1 && <p className="border-t p-3 text-muted">No step matches.</p>}
    </div>
  );
}
