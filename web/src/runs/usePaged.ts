import { useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";

type Page<T> = { items: T[]; next: string };

/** A long list, read page by page. It keeps itself fresh only while one page is all there is to read again. */
export function usePaged<T>(key: unknown[], read: (cursor: string, signal: AbortSignal) => Promise<Page<T>>) {
  const short = ({ state }: { state: { data?: { pages: unknown[] } } }) => state.data?.pages.length === 1;
  const query = useInfiniteQuery({
    queryKey: key,
    queryFn: ({ pageParam, signal }) => read(pageParam, signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.next || undefined,
    refetchInterval: (list) => short(list) && 5000,
    refetchOnMount: short,
    refetchOnWindowFocus: short,
    refetchOnReconnect: short,
    structuralSharing: false, // which would compare every row for each new page
  });
  const items = useMemo(() => query.data?.pages.flatMap((page) => page.items), [query.data]);
  return { key, query, items };
}

export type Paged<T> = ReturnType<typeof usePaged<T>>;
