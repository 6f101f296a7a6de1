import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api } from "@/api/client";
import { formatTime } from "@/lib/format";
import { Facts, SourceLink } from "@/runs/Facts";
import { Transcript } from "@/runs/Transcript";
import { buttonClass } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Page";
import { type Approval, ApprovalCard } from "./ApprovalCard";

function About({ approval: { target, user, created, run } }: { approval: Approval }) {
  const trace = (
    <Link to="/runs/$id" params={{ id: run }} className="link">
      Open the trace
    </Link>
  );
  return <Facts of={{ From: <SourceLink source={target} />, "End user": user, Asked: formatTime(created), Run: trace }} />;
}

/** One request, with its conversation. It stays once decided, so that a second tap cannot land on the next. */
export function Review({ id, next }: { id: string; next?: string }) {
  const query = useQuery({
    queryKey: ["approvals", "one", id],
    queryFn: () => api.get("/approvals/{id}", { params: { path: { id } } }),
    refetchInterval: ({ state }) => state.data?.status === "pending" && 5000,
  });
  return (
    <Loaded query={query}>
      {(approval) => (
        <>
          <ApprovalCard approval={approval} about={<About approval={approval} />} />
          {approval.status !== "pending" && next && (
            <Link to="/approvals" search={{ id: next }} className={`${buttonClass("primary")} max-sm:h-11 max-sm:w-full`}>
              Next request
            </Link>
          )}
          {approval.thread && (
            <Section title="The conversation" about="Up to this request.">
              {/* Ids count milliseconds, and a run may ask within its first. */}
              <Transcript thread={approval.thread} until={new Date(Date.parse(approval.created) + 1).toISOString()} />
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
