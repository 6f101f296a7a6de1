import { ScrollText } from "lucide-react";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { usePaged } from "@/api/usePaged";
import { formatActor, formatTime } from "@/lib/format";
import { Empty } from "@/ui/Page";
import { Pages } from "@/ui/Pages";
import { type Column, Table } from "@/ui/Table";
import { Frame } from "./Frame";

type Entry = Schemas["Entry"];

const actorOf = ({ actor }: Entry) => formatActor(actor);

const What = ({ entry }: { entry: Entry }) => (
  <div className="wrap-anywhere">
    <span className="font-medium">{entry.action}</span> {entry.subject}
    <div className="text-muted text-xs">{entry.detail}</div>
    <div className="text-muted text-xs md:hidden">
      {actorOf(entry)}, {formatTime(entry.time)}
    </div>
  </div>
);

const columns: Column<Entry>[] = [
  { title: "When", minor: true, className: "w-0 whitespace-nowrap text-muted", cell: ({ time }) => formatTime(time) },
  { title: "Who", minor: true, className: "w-64 wrap-anywhere", cell: actorOf },
  { title: "What", cell: (entry) => <What entry={entry} /> },
];

export default function Audit() {
  const list = usePaged(["audit"], (cursor) => api.get("/audit", { params: { query: { cursor, limit: 100 } } }), { every: false });
  return (
    <Frame about="Who changed what in this project, newest first.">
      <Pages list={list}>
        {(entries) =>
          entries.length > 0 ? (
            <Table label="Audit log" rows={entries} id={({ id }) => id} columns={columns} />
          ) : (
            <Empty icon={ScrollText} title="Nothing has changed yet" />
          )
        }
      </Pages>
    </Frame>
  );
}
