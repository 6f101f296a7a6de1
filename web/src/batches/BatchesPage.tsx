import { Link } from "@tanstack/react-router";
import { Plus, Table2 } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { useCan } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { usePaged } from "@/api/usePaged";
import { Status } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Empty, Page } from "@/ui/Page";
import { Pages } from "@/ui/Pages";
import { type Column, Table } from "@/ui/Table";
import { Time } from "@/ui/Time";
import { NewBatch } from "./NewBatch";
import { Progress } from "./Progress";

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
  const batches = usePaged(["batches"], (cursor) => api.get("/batches", { params: { query: { cursor } } }));
  const add = useCan("run") && (
    <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
      New batch
    </Button>
  );
  return (
    <Page title="Batches" actions={add}>
      <Pages list={batches}>
        {(items) =>
          items.length ? (
            <Table label="Batches" rows={items} id={({ id }) => id} columns={columns} />
          ) : (
            <Empty icon={Table2} title="No batches yet">
              A batch runs a tool, agent, prompt or flow on every row of a spreadsheet, and gives it back with the results.
            </Empty>
          )
        }
      </Pages>
      {adding && <NewBatch onClose={() => setAdding(false)} />}
    </Page>
  );
}
