import { useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Failure } from "@/ui/Notice";

type Props<T> = { name: string; read: (cursor: string) => Promise<{ items: T[]; next: string }>; children: (items: T[]) => ReactNode };

/** A long list, read a page at a time. */
export function Paged<T>({ name, read, children }: Props<T>) {
  const query = useInfiniteQuery({
    queryKey: [name],
    queryFn: ({ pageParam }) => read(pageParam),
    initialPageParam: "",
    getNextPageParam: (last) => last.next || undefined,
    staleTime: 0,
  });
  return (
    <Loaded query={query}>
      {({ pages }) => (
        <>
          {children(pages.flatMap((page) => page.items))}
          <Failure error={query.error} />
          {query.hasNextPage && (
            <Button className="self-center" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
              Show more
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}
