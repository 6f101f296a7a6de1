import { Link } from "@tanstack/react-router";
import { api } from "@/api/client";
import { hasEnded, type Trace } from "@/api/trace";
import { usePaged } from "@/api/usePaged";
import { Answer } from "@/chat/Answer";
import { Question } from "@/chat/Question";
import { Status } from "@/ui/Badge";
import { Loaded } from "@/ui/Loaded";
import { Failure } from "@/ui/Notice";
import { More } from "@/ui/Pages";
import { Time } from "@/ui/Time";

const untraced: Trace = { steps: [], text: "" };

export const useTurns = (thread: string, until?: string) =>
  usePaged(["runs", "transcript", thread, until], (cursor) =>
    api.get("/runs", { params: { query: { thread, until, cursor, limit: 20 } } }),
  );

/** A conversation to read, oldest first, up to a time if one is given. */
export function Transcript({ thread, until }: { thread: string; until?: string }) {
  const list = useTurns(thread, until);
  const { query, items } = list;
  return (
    <Loaded query={{ data: items, error: query.error, refetch: query.refetch }}>
      {(runs) => (
        <div className="space-y-5">
          {runs.length === 0 && <p className="text-muted">There are no messages on this thread. Check its id.</p>}
          <More list={list}>Show earlier messages</More>
          <Failure error={query.error} />
          {runs.toReversed().map((run) => (
            <article key={run.id} aria-label="Turn" className="space-y-2">
              <Question run={run} />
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
