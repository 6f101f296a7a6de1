import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";

type Page<T> = { items: T[]; next: string };

type Options = {
  /** Reads all the pages again so often, in milliseconds, or never. By default, every 5 s while there is only one. */
  every?: number | false;
  /** Shows the last key's items until this one's come. */
  steady?: boolean;
};

/** One of the API's lists, read page by page. */
export function usePaged<T>(
  key: unknown[],
  read: (cursor: string, signal: AbortSignal) => Promise<Page<T>>,
  { every, steady }: Options = {},
) {
  const cheap = ({ state }: { state: { data?: { pages: unknown[] } } }) => every !== undefined || state.data?.pages.length === 1;
  const query = useInfiniteQuery({
    queryKey: key,
    queryFn: ({ pageParam, signal }) => read(pageParam, signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.next || undefined,
    staleTime: 0,
    refetchInterval: (list) => every ?? (cheap(list) && 5000),
    refetchOnMount: cheap,
    refetchOnWindowFocus: cheap,
    refetchOnReconnect: cheap,
    placeholderData: steady ? keepPreviousData : undefined,
    structuralSharing: false, // which would compare every row for each new page
  });
  const items = useMemo(() => query.data?.pages.flatMap((page) => page.items), [query.data]);
  return { key, query, items };
}

export type Paged<T> = ReturnType<typeof usePaged<T>>;
