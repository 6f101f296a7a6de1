import type { ReactNode } from "react";
import type { Paged } from "@/api/usePaged";
import { Button } from "./Button";
import { Loaded } from "./Loaded";
import { Failure } from "./Notice";

/** Asks for a list's next page, if it has one. */
export const More = <T,>({ list: { query }, children = "Show more" }: { list: Paged<T>; children?: string }) =>
  query.hasNextPage && (
    <Button className="self-start" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
      {children}
    </Button>
  );

/** Shows what has been read of a list, and offers the rest. */
export const Pages = <T,>({ list, children }: { list: Paged<T>; children: (items: T[]) => ReactNode }) => (
  <Loaded query={list.query}>
    {() => (
      <>
        {children(list.items ?? [])}
        <Failure error={list.query.error} />
        <More list={list} />
      </>
    )}
  </Loaded>
);
