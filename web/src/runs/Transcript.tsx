import { Link } from "@tanstack/react-router";
import { api } from "@/api/client";
import { hasEnded, type Trace } from "@/api/trace";
import { usePaged } from "@/api/usePaged";
import { Answer } from "@/chat/Answer";
import { asText } from "@/lib/json";
import { Status } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { FileList } from "@/ui/FilePicker";
import { Loaded } from "@/ui/Loaded";
import { Failure } from "@/ui/Notice";
import { Time } from "@/ui/Time";

const untraced: Trace = { steps: [], text: "" };

export const useTurns = (thread: string, until?: string) =>
  usePaged(["runs", "transcript", thread, until], (cursor) =>
    api.get("/runs", { params: { query: { thread, until, cursor, limit: 20 } } }),
  );

/** A conversation to read, oldest first, up to a time if one is given. */
export function Transcript({ thread, until }: { thread: string; until?: string }) {
  const { query, items } = useTurns(thread, until);
  return (
    <Loaded query={{ data: items, error: query.error, refetch: query.refetch }}>
      {(runs) => (
        <div className="space-y-5">
          {runs.length === 0 && <p className="text-muted">There are no messages on this thread. Check its id.</p>}
          {query.hasNextPage && (
            <Button small busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
              Show earlier messages
            </Button>
          )}
          <Failure error={query.error} />
          {runs.toReversed().map((run) => (
            <article key={run.id} aria-label="Turn" className="space-y-2">
              <div className="ml-auto flex max-w-[85%] flex-col items-end gap-1.5">
                {asText(run.input) && (
                  <p className="whitespace-pre-wrap rounded-2xl rounded-br-md bg-accent-soft px-3.5 py-2 wrap-anywhere">
                    {asText(run.input)}
                  </p>
                )}
                <FileList files={run.files ?? []} />
              </div>
              {hasEnded(run) && <Answer run={run} trace={untraced} />}
              <div className="flex items-center gap-2 text-muted text-xs">
                {!hasEnded(run) && <Status status={run.status} />}
                <Time at={run.created} />
                <Link to="/runs/$id" params={{ id: run.id }} className="link">
                  Trace
                </Link>
              </div>
            </article>
          ))}
        </div>
      )}
    </Loaded>
  );
}
