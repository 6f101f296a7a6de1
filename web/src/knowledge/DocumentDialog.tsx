import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { refresh } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { usePaged } from "@/api/usePaged";
import { plural } from "@/lib/format";
import { asText } from "@/lib/json";
import { Button } from "@/ui/Button";
import { ActionDialog, Dialog } from "@/ui/Dialog";
import { Loaded } from "@/ui/Loaded";
import { Failure, Notice } from "@/ui/Notice";
import { Pages } from "@/ui/Pages";
import { LabelFields, lines } from "./labels";

type Place = { name: string; document: string };

function Labels({ path, stored }: { path: Place; stored: Schemas["StoredDocument"] }) {
  const saved = { tags: stored.tags?.join("\n") ?? "", acl: stored.acl?.join("\n") ?? "" };
  const [labels, setLabels] = useState(saved);
  const save = useMutation({
    mutationFn: () =>
      api.put("/knowledge/{name}/labels/{document}", {
        params: { path },
        body: { tags: lines(labels.tags), acl: lines(labels.acl), metadata: stored.metadata },
      }),
    onSuccess: () => refresh("knowledge"),
  });
  const changed = lines(labels.tags).join("\n") !== saved.tags || lines(labels.acl).join("\n") !== saved.acl;
  return (
    <fieldset disabled={!!stored.source} className="space-y-2">
      <LabelFields labels={labels} onChange={setLabels} />
      <Failure error={save.error} />
      {stored.source ? (
        <p className="text-muted text-xs wrap-anywhere">
          It comes from {stored.source}, so its tags and access are set on that source, under Settings.
        </p>
      ) : (
        <div className="flex items-center gap-3">
          <Button disabled={!changed} busy={save.isPending} onClick={() => save.mutate()}>
            Save tags and access
          </Button>
          <span role="status" className="text-good text-xs">
            {save.isSuccess && !changed && "Saved. They hold for every search from now."}
          </span>
        </div>
      )}
    </fieldset>
  );
}

/** A table has rows where another document has chunks. */
async function pageOfChunks(path: Place, table: boolean, cursor: string): Promise<{ items: Schemas["Chunk"][]; next: string }> {
  const query = { cursor, limit: 50 };
  if (!table) return api.get("/knowledge/{name}/chunks/{document}", { params: { path, query } });
  const { items, next } = await api.get("/knowledge/{name}/tables/{table}/rows", {
    params: { path: { name: path.name, table: path.document }, query },
  });
  const line = (cells: object | null) => Object.entries(cells ?? {}).map(([column, cell]) => `${column}: ${asText(cell)}`);
  return { items: items.map(({ id, cells }) => ({ heading: `Row ${id}`, text: line(cells).join(" | ") })), next };
}

function Chunks({ path, table }: { path: Place; table: boolean }) {
  const chunks = usePaged(["knowledge", path.name, "chunks", path.document, table], (cursor) => pageOfChunks(path, table, cursor), {
    every: false,
  });
  return (
    <Pages list={chunks}>
      {(items) => (
        <>
          <ol aria-label="Chunks" className="space-y-2">
            {items.map(({ page, heading, text }, i) => (
              <li key={i} className="rounded-lg bg-subtle p-3 wrap-anywhere">
                <div className="mb-1 text-muted text-xs">{[i + 1, page && `page ${page}`, heading].filter(Boolean).join(" · ")}</div>
                <p className="whitespace-pre-wrap">{text}</p>
              </li>
            ))}
          </ol>
        </>
      )}
    </Pages>
  );
}

/** One document: who may find it, and the chunks that it is found by. */
export function DocumentDialog({ base, document }: { base: string; document: string }) {
  const path = { name: base, document };
  const navigate = useNavigate();
  const close = () => navigate({ to: ".", search: {} });
  const [deleting, setDeleting] = useState(false);
  const query = useQuery({
    queryKey: ["knowledge", base, "document", document],
    queryFn: () => api.get("/knowledge/{name}/documents/{document}", { params: { path, query: { text: true } } }),
    refetchInterval: ({ state }) => state.data?.status === "pending" && 1000,
    gcTime: 0,
  });
  const remove = async () => {
    await api.delete("/knowledge/{name}/documents/{document}", { params: { path } });
    await close();
    await refresh("knowledge");
  };
  return (
    <Dialog wide title={document} onClose={close}>
      <Loaded query={query}>
        {(stored) => (
          <>
            <Failure error={stored.error} />
            {stored.warning && <Notice tone="warn">{stored.warning}</Notice>}
            {stored.status === "pending" && <Notice tone="info">It is being indexed.</Notice>}
            {stored.chunks > 0 && <Labels path={path} stored={stored} />}
            <div className="flex items-center justify-between gap-2">
              <h3 className="font-semibold">{plural(stored.chunks, "chunk")}</h3>
              <Button small look="danger" icon={Trash2} onClick={() => setDeleting(true)}>
                Delete
              </Button>
            </div>
            {stored.chunks > 0 && <Chunks path={path} table={!stored.text} />}
          </>
        )}
      </Loaded>
      {deleting && (
        <ActionDialog danger title={`Delete ${document}?`} action="Delete document" onSubmit={remove} onClose={() => setDeleting(false)}>
          <p>No search will find it from now on.</p>
        </ActionDialog>
      )}
    </Dialog>
  );
}
