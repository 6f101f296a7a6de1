import { Link } from "@tanstack/react-router";
import { MessagesSquare } from "lucide-react";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { usePaged } from "@/api/usePaged";
import { Empty } from "@/ui/Page";
import { Time } from "@/ui/Time";
import { EndlessList, rowClass } from "./EndlessList";
import { Frame } from "./Frame";
import { FilterBar, NoMatch, TargetFilter, TestFilter, TextFilter, useFilters } from "./filters";
import { TestBadge } from "./RunRow";

const row = (thread: Schemas["Thread"]) => (
  <Link to="/runs/conversation" search={{ thread: thread.id }} preload={false} className={rowClass}>
    <span className="min-w-0 flex-1">
      <span className="flex items-center gap-2">
        <span className="truncate font-medium">{thread.title || "Untitled"}</span>
        <TestBadge run={thread} />
      </span>
      <span className="block truncate text-muted text-xs">{[thread.target, thread.user].filter(Boolean).join(" · ")}</span>
    </span>
    <span className="text-muted text-xs">
      <Time at={thread.updated} />
    </span>
  </Link>
);

export default function ThreadsPage() {
  const filters = useFilters();
  const list = usePaged(["threads", "list", filters], (cursor, signal) =>
    api.get("/threads", { params: { query: { ...filters, cursor, limit: 100 } }, signal }),
  );
  const none = (
    <Empty icon={MessagesSquare} title="No conversations yet">
      Talk to an agent in Chat, or through the API, and the conversation will be here.
    </Empty>
  );
  return (
    <Frame title="Conversations" full>
      <FilterBar search="Search conversations" main={<TargetFilter bare kinds={["agent", "flow"]} />}>
        <TextFilter name="user" label="End user" />
        <TestFilter />
      </FilterBar>
      <EndlessList label="Conversations" list={list} row={row} empty={Object.keys(filters).length > 0 ? <NoMatch /> : none} />
    </Frame>
  );
}
