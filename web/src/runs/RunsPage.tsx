import { Link } from "@tanstack/react-router";
import { Activity } from "lucide-react";
import { api } from "@/api/client";
import { useMoney } from "@/api/queries";
import { usePaged } from "@/api/usePaged";
import { humanise } from "@/lib/format";
import { buttonClass } from "@/ui/Button";
import { Empty } from "@/ui/Page";
import { EndlessList } from "./EndlessList";
import { Frame } from "./Frame";
import { ChoiceFilter, FilterBar, NoMatch, TargetFilter, TestFilter, TextFilter, TimeFilter, useFilters } from "./filters";
import { RunRow } from "./RunRow";

const statuses = ["running", "waiting", "done", "failed", "cancelled"].map((status) => [status, humanise(status)] as const);

export default function RunsPage() {
  const filters = useFilters();
  const money = useMoney();
  const list = usePaged(["runs", "list", filters], (cursor, signal) =>
    api.get("/runs", { params: { query: { ...filters, cursor, limit: 100 } }, signal }),
  );
  const toChat = (
    <Link to="/chat" className={buttonClass("primary")}>
      Start a chat
    </Link>
  );
  const none = (
    <Empty icon={Activity} title="No runs yet" action={toChat}>
      Each time an agent, a flow or a tool runs, it is listed here with its trace.
    </Empty>
  );
  const main = (
    <>
      <ChoiceFilter bare name="status" label="Status" options={[["", "Any status"], ...statuses]} />
      <TargetFilter bare />
    </>
  );
  return (
    <Frame title="Runs" full>
      <FilterBar search="Search inputs, outputs, errors and ids" main={main}>
        <TextFilter name="user" label="End user" />
        <TestFilter />
        <TimeFilter name="since" label="From" />
        <TimeFilter name="until" label="Until" />
        {filters.thread && <TextFilter name="thread" label="Thread" />}
      </FilterBar>
      <EndlessList
        label="Runs"
        list={list}
        row={(run) => <RunRow run={run} cost={money(run.usage.cost)} />}
        empty={Object.keys(filters).length > 0 ? <NoMatch /> : none}
      />
    </Frame>
  );
}
