import type { UseQueryResult } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Failure } from "./Notice";

export const Loading = () => (
  <div role="status" aria-label="Loading" className="grid place-items-center p-10 text-muted">
    <LoaderCircle size={20} className="animate-spin" />
  </div>
);

type Props<T> = { query: Pick<UseQueryResult<T>, "data" | "error"> & { refetch: () => unknown }; children: (data: T) => ReactNode };

/** Shows a query's data, or that it is on its way, or why it is not. */
export function Loaded<T>({ query, children }: Props<T>) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  const again = (
    <Button small onClick={() => query.refetch()}>
      Try again
    </Button>
  );
  return <Failure error={query.error} action={again} className="m-4" />;
}
