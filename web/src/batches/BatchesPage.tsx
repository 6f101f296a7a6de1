import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plus, Table2 } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { paging, useCan } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { Status } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { More } from "@/ui/More";
import { Empty, Page } from "@/ui/Page";
import { type Column, Table } from "@/ui/Table";
import { Time } from "@/ui/Time";
import { NewBatch } from "./NewBatch";
import { atWork, Progress } from "./Progress";

const columns: Column<Schemas["Batch"]>[] = [
  {
    title: "File",
    cell: ({ id, file, target }) => (
      <Link to="/batches/$id" params={{ id }} className="group block wrap-anywhere">
        <span className="block font-medium group-hover:underline">{file || id}</span>
        <span className="text-muted text-xs">{target}</span>
      </Link>
    ),
  },
  { title: "Status", cell: ({ status }) => <Status status={status} /> },
  { title: "Rows", minor: true, cell: (batch) => <Progress batch={batch} /> },
  { title: "Started", minor: true, className: "w-32 text-muted", cell: ({ created }) => <Time at={created} /> },
];

export default function BatchesPage() {
  const [adding, setAdding] = useState(false);
  const batches = useInfiniteQuery({
    queryKey: ["batches"],
    queryFn: ({ pageParam }) => api.get("/batches", { params: { query: { cursor: pageParam } } }),
    ...paging,
    refetchInterval: ({ state }) => !!state.data?.pages[0]?.items.some(atWork) && 2000,
  });
  const add = useCan("run") && (
    <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
      New batch
    </Button>
  );
  return (
    <Page title="Batches" actions={add}>
      <Loaded query={batches}>
        {({ pages }) =>
          pages[0]?.items.length ? (
            <Table label="Batches" rows={pages.flatMap((page) => page.items)} id={({ id }) => id} columns={columns} />
          ) : (
            <Empty icon={Table2} title="No batches yet">
              A batch runs a tool, agent, prompt or flow on every row of a spreadsheet, and gives it back with the results.
            </Empty>
          )
        }
      </Loaded>
      <More query={batches} />
      {adding && <NewBatch onClose={() => setAdding(false)} />}
    </Page>
  );
}
