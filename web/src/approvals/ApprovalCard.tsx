import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useCan } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { formatActor, formatTime, humanise } from "@/lib/format";
import { Notice } from "@/ui/Notice";
import { Decide } from "./Decide";
import { isResend } from "./doubt";
import { Arguments, Exact } from "./Exact";
import { Outside } from "./Outside";

export type Approval = Schemas["Approval"];

function titleOf(approval: Approval) {
  const { tool, kind, form, status } = approval;
  if (status !== "pending") return tool;
  if (isResend(approval)) return `${tool} may have run already`;
  return `${tool} ${form ? "needs input" : kind === "flow" ? "has a question" : "needs approval"}`;
}

function Outcome({ approval: { status, decided_by, decided, note, edited_arguments, form } }: { approval: Approval }) {
  const what = status === "cancelled" ? "Withdrawn by its run" : humanise(status);
  return (
    <>
      {edited_arguments != null && <Arguments label={form ? "Filled in" : "Edited to"} value={edited_arguments} />}
      <Notice tone={status === "approved" ? "good" : "plain"}>
        {what}
        {decided_by && (status === "approved" || status === "denied") && ` by ${formatActor(decided_by)}`}
        {decided && ` on ${formatTime(decided)}`}.{note && `\nNote: ${note}`}
      </Notice>
    </>
  );
}

/** A request, with its outcome or the controls that decide it. In the inbox, about says where it comes from. */
export function ApprovalCard({ approval, about }: { approval: Approval; about?: ReactNode }) {
  const { id, status, reason, form, withheld, expires } = approval;
  const mayDecide = useCan("approve") && status === "pending";
  return (
    <section aria-label={`Approval of ${approval.tool}`} className="card space-y-3 p-4">
      <div className="flex items-start justify-between gap-3">
        <h3 className="font-semibold text-base wrap-anywhere">{titleOf(approval)}</h3>
        {!about && (
          <Link to="/approvals" search={{ id }} className="link mt-1 shrink-0 text-xs">
            Open in the inbox
          </Link>
        )}
      </div>
      {withheld ? (
        <Notice>Because of hide_content, only those who may approve see its details, until its run ends.</Notice>
      ) : (
        <>
          <p>
            {approval.kind !== "flow" && <span className="text-muted">Why: </span>}
            <Exact text={reason} />
          </p>
          {!(form && mayDecide) && <Arguments label={form ? "Suggested" : "Arguments"} value={approval.arguments} />}
        </>
      )}
      {about}
      <Outside approval={approval} open={!!about} />
      {status === "pending" && expires && (
        <p className="text-muted text-xs">It expires on {formatTime(expires)}, and then counts as denied.</p>
      )}
      {mayDecide && <Decide key={id} approval={approval} />}
      {status === "pending" && !mayDecide && <p className="text-muted text-xs">An owner, an admin or a builder can decide this.</p>}
      {status !== "pending" && <Outcome approval={approval} />}
    </section>
  );
}
