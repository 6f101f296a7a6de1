import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api } from "@/api/client";
import { useMoney } from "@/api/queries";
import { Loaded } from "@/ui/Loaded";
import { RunRow } from "./RunRow";

/** The latest runs of a definition, such as tool/refund, to stand in a Section. */
export function RecentRuns({ target }: { target: string }) {
  const money = useMoney();
  const runs = useQuery({
    queryKey: ["runs", "recent", target],
    queryFn: () => api.get("/runs", { params: { query: { target, limit: 8 } } }),
    refetchInterval: 5000,
  });
  return (
    <>
      <Loaded query={runs}>
        {({ items, next }) =>
          items.length === 0 ? (
            <p className="text-muted">{next ? "It has not run lately." : "Run it, and its runs will be listed here."}</p>
          ) : (
            <ul className="-mx-4 border-b">
              {items.map((run) => (
                <li key={run.id} className="h-14 border-t">
                  <RunRow run={run} cost={money(run.usage.cost)} />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <Link to="/runs" search={{ target }} className="link inline-block">
        All runs
      </Link>
    </>
  );
}
