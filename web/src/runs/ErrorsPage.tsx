import { Link } from "@tanstack/react-router";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { usePaged } from "@/api/usePaged";
import { formatTime } from "@/lib/format";
import { Badge } from "@/ui/Badge";
import { Code } from "@/ui/Code";
import { Dialog } from "@/ui/Dialog";
import { Empty } from "@/ui/Page";
import { Time } from "@/ui/Time";
import { EndlessList, rowClass } from "./EndlessList";
import { Frame } from "./Frame";

type Entry = Schemas["ErrorEntry"];

const kinds = {
  run: <Badge tone="bad">Run failed</Badge>,
  step: <Badge tone="warn">Handled</Badge>,
  background: <Badge tone="warn">Background</Badge>,
};

const Summary = ({ entry }: { entry: Entry }) => (
  <span className="min-w-0 flex-1">
    <span className="block truncate font-medium">{entry.message}</span>
    <span className="mt-0.5 flex items-center gap-2 text-muted text-xs">
      {kinds[entry.kind]}
      <span className="flex-1 truncate">{[entry.source, entry.path].filter(Boolean).join(" · ")}</span>
      <Time at={entry.time} />
    </span>
  </span>
);

export default function ErrorsPage() {
  const [opened, setOpened] = useState<Entry>();
  const list = usePaged(["errors"], (cursor, signal) => api.get("/errors", { params: { query: { cursor, limit: 100 } }, signal }));
  const row = (entry: Entry) =>
    entry.kind !== "background" && entry.run ? (
      <Link to="/runs/$id" params={{ id: entry.run }} search={{ step: entry.path }} preload={false} className={rowClass}>
        <Summary entry={entry} />
      </Link>
    ) : (
      <button type="button" onClick={() => setOpened(entry)} className={`${rowClass} w-full text-left`}>
        <Summary entry={entry} />
      </button>
    );
  const none = (
    <Empty icon={CircleCheck} title="No errors">
      Nothing to do. Failed runs, failures that a run went on after, and missed schedules and callbacks will be listed here.
    </Empty>
  );
  return (
    <Frame title="Errors" full>
      <EndlessList label="Errors" list={list} row={row} empty={none} />
      {opened && (
        <Dialog title={opened.source} onClose={() => setOpened(undefined)}>
          <p className="text-muted">{formatTime(opened.time)}</p>
          <Code label="Message" value={opened.message} />
          {opened.run && (
            <Link to="/runs/$id" params={{ id: opened.run }} className="link">
              Open the run
            </Link>
          )}
        </Dialog>
      )}
    </Frame>
  );
}
