import { ScrollText } from "lucide-react";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { formatTime } from "@/lib/format";
import { Empty } from "@/ui/Page";
import { type Column, Table } from "@/ui/Table";
import { Frame } from "./Frame";
import { Paged } from "./Paged";

type Entry = Schemas["Entry"];

const What = ({ entry }: { entry: Entry }) => (
  <div className="wrap-anywhere">
    <span className="font-medium">{entry.action}</span> {entry.subject}
    <div className="text-muted text-xs">{entry.detail}</div>
    <div className="text-muted text-xs md:hidden">
      {entry.actor}, {formatTime(entry.time)}
    </div>
  </div>
);

const columns: Column<Entry>[] = [
  { title: "When", minor: true, className: "w-0 whitespace-nowrap text-muted", cell: ({ time }) => formatTime(time) },
  { title: "Who", minor: true, className: "w-64 wrap-anywhere", cell: ({ actor }) => actor.replace(/^user\//, "") },
  { title: "What", cell: (entry) => <What entry={entry} /> },
];

export default function Audit() {
  return (
    <Frame about="Who changed what in this project, newest first.">
      <Paged name="audit" read={(cursor) => api.get("/audit", { params: { query: { cursor, limit: 100 } } })}>
        {(entries) =>
          entries.length > 0 ? (
            <Table label="Audit log" rows={entries} id={({ id }) => id} columns={columns} />
          ) : (
            <Empty icon={ScrollText} title="Nothing has changed yet" />
          )
        }
      </Paged>
    </Frame>
  );
}
