import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { ArrowLeft, Inbox } from "lucide-react";
import { api } from "@/api/client";
import { usePaged } from "@/api/usePaged";
import { cn } from "@/lib/cn";
import { asObject, asText } from "@/lib/json";
import { parseRef } from "@/lib/names";
import { EndlessList, rowClass } from "@/runs/EndlessList";
import { Status } from "@/ui/Badge";
import { buttonClass } from "@/ui/Button";
import { Choice } from "@/ui/Choice";
import { Empty, Page } from "@/ui/Page";
import { Time } from "@/ui/Time";
import type { Approval } from "./ApprovalCard";
import { withCodes } from "./Exact";
import { Review } from "./Review";

const views = [
  ["pending", "Waiting"],
  ["decided", "Decided"],
] as const;

const empties = {
  pending: (
    <Empty icon={Inbox} title="Nothing is waiting">
      When an agent or a flow wants to change data, it asks here first. Choose which tools ask in its builder.
    </Empty>
  ),
  decided: (
    <Empty icon={Inbox} title="Nothing has been decided">
      Approve or deny a request, and it is kept here.
    </Empty>
  ),
};

function summary({ kind, reason, target, user, arguments: args }: Approval) {
  const values = Object.entries(asObject(args)).map(([name, value]) => `${name}: ${asText(value)}`);
  const parts = kind === "flow" ? [reason] : [parseRef(target).name, user, values.join(", ")];
  return withCodes(parts.filter(Boolean).join(" · ").replace(/\s+/g, " ").slice(0, 300));
}

export default function ApprovalsPage() {
  const { id, show } = useSearch({ from: "/approvals" });
  const navigate = useNavigate();
  const status = show === "decided" ? "decided" : "pending";
  const list = usePaged(["approvals", "list", status], (cursor, signal) =>
    api.get("/approvals", { params: { query: { status, cursor, limit: 200 } }, signal }),
  );
  const row = (approval: Approval) => (
    <Link
      to="/approvals"
      search={{ show, id: approval.id }}
      preload={false}
      className={cn(rowClass, approval.id === id && "bg-accent-soft hover:bg-accent-soft")}
    >
      <span className="min-w-0 flex-1 space-y-0.5">
        <span className="flex items-center gap-2">
          <span className="truncate font-medium">{approval.tool}</span>
          {approval.status !== "pending" && <Status status={approval.status} />}
          <span className="ml-auto text-muted text-xs">
            <Time at={approval.decided ?? approval.created} />
          </span>
        </span>
        <span className="block truncate text-muted text-xs">{summary(approval)}</span>
      </span>
    </Link>
  );
  const choice = (
    <Choice
      label="Requests to show"
      value={status}
      options={views}
      className={cn(id && "max-lg:hidden")}
      onChange={(show) => navigate({ to: "/approvals", search: { show } })}
    />
  );
  const back = id && (
    <Link to="/approvals" search={{ show }} className={cn(buttonClass("quiet"), "lg:hidden")}>
      <ArrowLeft size={16} /> All requests
    </Link>
  );
  const actions = (
    <>
      {back}
      {choice}
    </>
  );
  return (
    <Page title="Approvals" actions={actions} className={cn("gap-3 lg:h-full max-sm:[&>header>:first-child]:basis-0", !id && "h-full")}>
      <div className="flex min-h-0 flex-1 gap-4">
        <div className={cn("flex min-w-0 flex-1 flex-col", id && "max-lg:hidden lg:max-w-sm")}>
          <EndlessList label="Requests" list={list} row={row} empty={empties[status]} />
        </div>
        {id && (
          <div key={id} className="relative min-w-0 flex-[2] space-y-3 lg:overflow-y-auto">
            <Review id={id} next={list.items?.find((other) => other.id !== id && other.status === "pending")?.id} />
          </div>
        )}
      </div>
    </Page>
  );
}
