import { useQuery } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import { RefreshCw } from "lucide-react";
import { useDeferredValue, useState } from "react";
import { api } from "@/api/client";
import { refresh, useCan } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { usePaged } from "@/api/usePaged";
import { useDraft } from "@/definition/useDraft";
import { formatCount, formatSize, plural } from "@/lib/format";
import { asList, asObject } from "@/lib/json";
import { Badge, Status } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Input, Select } from "@/ui/Input";
import { Failure, Notice } from "@/ui/Notice";
import { Pages } from "@/ui/Pages";
import { type Column, Table } from "@/ui/Table";
import { Time } from "@/ui/Time";
import { toast } from "@/ui/toast";
import { DocumentDialog } from "./DocumentDialog";
import { Unpublished } from "./Unpublished";
import { Upload } from "./Upload";

type Document = Schemas["Document"];

const atWork = (status?: Schemas["Status"]) => !!status && (status.pending + status.reindexing > 0 || status.refreshing);

function Progress({ status }: { status: Schemas["Status"] }) {
  const all = status.ready + status.failed + status.pending;
  const left = Math.min(all, status.pending + status.reindexing);
  return (
    <>
      {left > 0 && (
        <div className="flex items-center gap-3">
          <progress aria-label="Indexing" className="flex-1" max={all} value={all - left} />
          <span className="text-muted text-xs">{formatCount(left)} to go</span>
        </div>
      )}
      <Failure error={status.trouble && `The documents are stored, but cannot be indexed yet: ${status.trouble}`} />
      {!!status.problems?.length && <Notice tone="warn">{status.problems.slice(0, 10).join("\n")}</Notice>}
    </>
  );
}

function columnsOf(opens: boolean): Column<Document>[] {
  const name = ({ name, error, warning }: Document) => (
    <div className="wrap-anywhere">
      {opens ? (
        <Link to="." search={{ document: name }} className="font-medium hover:underline">
          {name}
        </Link>
      ) : (
        name
      )}
      <p className={`text-xs first-letter:uppercase ${error ? "text-bad" : "text-warn"}`}>{error ?? warning}</p>
    </div>
  );
  const status = (d: Document) =>
    d.status === "pending" ? <Badge tone="info">{d.progress ? `Indexing ${d.progress}%` : "Queued"}</Badge> : <Status status={d.status} />;
  return [
    { title: "Name", cell: name },
    { title: "Status", className: "w-24", cell: status },
    { title: "Chunks", minor: true, className: "w-20 text-muted", cell: (d) => formatCount(d.chunks) },
    { title: "Size", minor: true, className: "w-24 text-muted", cell: (d) => formatSize(d.size) },
    { title: "Added", minor: true, className: "w-32 text-muted", cell: (d) => <Time at={d.updated} /> },
  ];
}

function List({ name, sourced }: { name: string; sourced: boolean }) {
  const path = { name };
  const builds = useCan("build");
  const [typed, setTyped] = useState("");
  const q = useDeferredValue(typed);
  const [only, setOnly] = useState<Document["status"]>();
  const { data: status } = useQuery({
    queryKey: ["knowledge", name, "status"],
    queryFn: () => api.get("/knowledge/{name}", { params: { path } }),
    refetchInterval: ({ state }) => (atWork(state.data) ? 700 : 15_000),
    staleTime: 0,
  });
  // The last document to finish is seen here only after the status has said so.
  const documents = usePaged(
    ["knowledge", name, "documents", q, only, atWork(status)],
    (cursor) => api.get("/knowledge/{name}/documents", { params: { path, query: { q, status: only, cursor, limit: 100 } } }),
    { every: atWork(status) ? 1000 : undefined, steady: true },
  );
  const readAgain = () => api.post("/knowledge/{name}/refresh", { params: { path } }).then(() => refresh("knowledge"), toast);
  if (status && status.ready + status.pending + status.failed === 0 && !sourced) {
    return (
      <p className="py-4 text-center text-muted">
        There are no documents yet. {builds && "Add some, and then give this base to an agent."}
      </p>
    );
  }
  return (
    <>
      {status && <Progress status={status} />}
      <div className="flex flex-wrap items-center gap-2">
        <Input
          type="search"
          aria-label="Find by name"
          placeholder="Find by name"
          className="min-w-0 max-w-xs flex-1"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Select aria-label="Status" value={only ?? ""} onChange={({ target }) => setOnly((target.value || undefined) as typeof only)}>
          <option value="">Any status</option>
          <option value="ready">Ready</option>
          <option value="pending">Being indexed</option>
          <option value="failed">Failed</option>
        </Select>
        {sourced && builds && (
          <Button icon={RefreshCw} busy={status?.refreshing} onClick={readAgain}>
            Read the sources again
          </Button>
        )}
        {status && (
          <p role="status" aria-label="Counts" className="ml-auto text-muted text-xs">
            {plural(status.ready, "document")} ready, in {plural(status.chunks, "chunk")}
            {status.failed > 0 && <span className="text-bad">; {formatCount(status.failed)} failed</span>}
          </p>
        )}
      </div>
      <Pages list={documents}>
        {(items) =>
          items.length ? (
            <Table label="Documents" rows={items} id={(d) => d.name} columns={columnsOf(builds)} />
          ) : (
            <p className="py-4 text-center text-muted">No document matches.</p>
          )
        }
      </Pages>
    </>
  );
}

export function Documents() {
  const { draft, published } = useDraft();
  const { document } = useSearch({ strict: false });
  const builds = useCan("build");
  if (!published) return <Unpublished />;
  return (
    <div className="mx-auto max-w-5xl space-y-4 p-4 md:p-6">
      {builds && <Upload base={draft.name} />}
      <List name={draft.name} sourced={asList(asObject(published.spec).sources).length > 0} />
      {document && builds && <DocumentDialog key={document} base={draft.name} document={document} />}
    </div>
  );
}
