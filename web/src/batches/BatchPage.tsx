import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams } from "@tanstack/react-router";
import { Download } from "lucide-react";
import { useState } from "react";
import { api, apiUrl, send } from "@/api/client";
import { refresh, useCan, useMoney } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { usePaged } from "@/api/usePaged";
import { download } from "@/lib/files";
import { asText } from "@/lib/json";
import { Status } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { ActionDialog } from "@/ui/Dialog";
import { Checkbox } from "@/ui/Input";
import { Loaded } from "@/ui/Loaded";
import { Failure } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { Pages } from "@/ui/Pages";
import { type Column, Table } from "@/ui/Table";
import { atWork, Progress } from "./Progress";

const columns: Column<Schemas["Row"]>[] = [
  {
    title: "Row",
    className: "w-16",
    cell: ({ number, run }) =>
      run ? (
        <Link to="/runs/$id" params={{ id: run }} className="link">
          {number}
        </Link>
      ) : (
        number
      ),
  },
  {
    title: "Cells",
    minor: true,
    className: "w-1/3 text-muted",
    cell: ({ cells }) => <p className="line-clamp-2 wrap-anywhere">{Object.values(cells ?? {}).join(" · ")}</p>,
  },
  { title: "Status", className: "w-24", cell: ({ status }) => <Status status={status} /> },
  {
    title: "Result",
    cell: ({ output, error }) => (
      <p className={`line-clamp-3 wrap-anywhere ${error ? "text-bad" : ""}`}>{(error || asText(output)).slice(0, 500)}</p>
    ),
  },
];

function Rows({ batch }: { batch: Schemas["Batch"] }) {
  const [failedOnly, setFailedOnly] = useState(false);
  const status = failedOnly ? "failed" : undefined;
  const rows = usePaged(
    ["batches", batch.id, "rows", status, batch.ended],
    (cursor) => api.get("/batches/{id}/rows", { params: { path: { id: batch.id }, query: { status, cursor } } }),
    { every: atWork(batch) && 2000, steady: true },
  );
  return (
    <>
      {(failedOnly || batch.counts.failed > 0) && (
        <Checkbox label="Only the rows that failed" checked={failedOnly} onChange={setFailedOnly} />
      )}
      <Pages list={rows}>{(items) => <Table label="Rows" rows={items} id={({ number }) => number} columns={columns} />}</Pages>
    </>
  );
}

function Batch({ batch }: { batch: Schemas["Batch"] }) {
  const params = { path: { id: batch.id } };
  const navigate = useNavigate();
  const money = useMoney();
  const runs = useCan("run");
  const [deleting, setDeleting] = useState(false);
  const act = useMutation({ mutationFn: (action: () => Promise<unknown>) => action(), onSuccess: () => refresh("batches") });
  const save = async (format: string) => {
    const response = await send(new Request(apiUrl(`/batches/${batch.id}/results?format=${format}`)));
    download(`${batch.file.replace(/\.\w+$/, "") || batch.id}.results.${format}`, await response.blob());
  };
  const button = (label: string, action: () => Promise<unknown>, icon?: typeof Download) => (
    <Button icon={icon} disabled={act.isPending} onClick={() => act.mutate(action)}>
      {label}
    </Button>
  );
  const unfinished = batch.counts.failed + batch.counts.cancelled > 0;
  const actions = (
    <>
      {runs && atWork(batch) && button("Cancel", () => api.post("/batches/{id}/cancel", { params }))}
      {runs &&
        unfinished &&
        button("Retry unfinished rows", () => api.post("/batches/{id}/retry", { params: { ...params, query: { cancelled: true } } }))}
      {button("Excel", () => save("xlsx"), Download)}
      {button("CSV", () => save("csv"), Download)}
      {runs && !atWork(batch) && (
        <Button look="danger" onClick={() => setDeleting(true)}>
          Delete
        </Button>
      )}
    </>
  );
  const remove = () => api.delete("/batches/{id}", { params }).then(() => navigate({ to: "/batches" }).then(() => refresh("batches")));
  return (
    <Page
      title={batch.file || batch.id}
      about={`${batch.target}${batch.test ? ", as a test" : ""} · ${money(batch.usage.cost)}`}
      actions={actions}
    >
      <Failure error={act.error} />
      <Progress batch={batch} />
      <Rows batch={batch} />
      {deleting && (
        <ActionDialog danger title="Delete this batch?" action="Delete batch" onSubmit={remove} onClose={() => setDeleting(false)}>
          <p>Its rows and results will be gone. Its runs stay.</p>
        </ActionDialog>
      )}
    </Page>
  );
}

export default function BatchPage() {
  const { id } = useParams({ from: "/batches/$id" });
  const query = useQuery({
    queryKey: ["batches", id],
    queryFn: () => api.get("/batches/{id}", { params: { path: { id } } }),
    refetchInterval: ({ state }) => atWork(state.data) && 1000,
  });
  return <Loaded query={query}>{(batch) => <Batch batch={batch} />}</Loaded>;
}
