import { Button } from "./Button";

type Props = { query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown }; children?: string };

/** Asks for a list's next page, if it has one. */
export const More = ({ query, children = "Show more" }: Props) =>
  query.hasNextPage && (
    <Button className="self-start" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
      {children}
    </Button>
  );
