import { useVirtualizer } from "@tanstack/react-virtual";
import { LoaderCircle, RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { queries } from "@/api/queries";
import type { Paged } from "@/api/usePaged";
import { formatCount } from "@/lib/format";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Failure } from "@/ui/Notice";

/** For the link or block that fills a row. */
export const rowClass = "-outline-offset-2 flex h-full items-center gap-3 px-4 hover:bg-subtle";

const rowHeight = 60;
/** How near the end, in rows, the next page is asked for. */
const ahead = 60;
/** Where each list was left, for coming back to it. */
const offsets = new Map<string, number>();

type Props<T> = { label: string; list: Paged<T>; row: (item: T) => ReactNode; empty: ReactNode };

/** Makes only the rows that are in sight, and reads on as the end comes near. */
export function EndlessList<T extends { id: string }>(props: Props<T>) {
  const { key, query, items } = props.list;
  const name = JSON.stringify(key);
  return (
    <div className="card flex min-h-0 flex-1 flex-col overflow-hidden">
      <Loaded query={{ data: items, error: query.error, refetch: query.refetch }}>
        {(items) => (items.length === 0 && !query.hasNextPage ? props.empty : <Rows key={name} {...props} name={name} items={items} />)}
      </Loaded>
    </div>
  );
}

function Rows<T extends { id: string }>({ label, list, row, name, items }: Props<T> & { name: string; items: T[] }) {
  const { hasNextPage, isFetching, isFetchingNextPage, fetchNextPage, error, data } = list.query;
  const box = useRef<HTMLElement>(null);
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => box.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    initialOffset: () => Math.min(offsets.get(name) ?? 0, items.length * rowHeight),
  });
  const shown = rows.getVirtualItems();
  const nearEnd = (shown.at(-1)?.index ?? 0) + ahead >= items.length;
  const pages = data?.pages.length ?? 0;
  // A search's pages may be empty, so each new one is a reason to look again.
  useEffect(() => {
    if (nearEnd && hasNextPage && !isFetching && !error && pages > 0) void fetchNextPage();
  }, [nearEnd, hasNextPage, isFetching, error, pages, fetchNextPage]);
  const restart = () => {
    offsets.delete(name);
    void queries.resetQueries({ queryKey: list.key });
  };
  return (
    <>
      <section
        ref={box}
        aria-label={label}
        tabIndex={0}
        onScroll={(event) => offsets.set(name, event.currentTarget.scrollTop)}
        className="-outline-offset-2 min-h-0 flex-1 overflow-y-auto"
      >
        <ul className="relative" style={{ height: rows.getTotalSize() }}>
          {shown.map(({ index, start }) => {
            const item = items[index] as T;
            return (
              <li key={item.id} className="absolute inset-x-0 border-b" style={{ top: start, height: rowHeight }}>
                {row(item)}
              </li>
            );
          })}
        </ul>
      </section>
      <Failure error={error} className="rounded-none" />
      <div className="flex h-9 shrink-0 items-center gap-2 border-t pr-1 pl-4 text-muted text-xs">
        {isFetchingNextPage && <LoaderCircle size={14} className="animate-spin" />}
        <span className="flex-1">
          {hasNextPage
            ? `${formatCount(items.length)} so far${nearEnd && !error ? ". Looking further back…" : ""}`
            : `${formatCount(items.length)} in all`}
        </span>
        <Button small look="quiet" icon={RefreshCw} onClick={restart}>
          Refresh
        </Button>
      </div>
    </>
  );
}
