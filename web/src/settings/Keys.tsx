import { useQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { refresh, useCan } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Empty } from "@/ui/Page";
import { type Column, Table } from "@/ui/Table";
import { Time } from "@/ui/Time";
import { Confirm } from "./Confirm";
import { Frame } from "./Frame";
import { NewKey } from "./NewKey";

type Key = Schemas["Key"];

function Revoke({ of: { id, name, scopes } }: { of: Key }) {
  const revoke = () => api.delete("/keys/{id}", { params: { path: { id } } }).then(() => refresh("keys"));
  return (
    useCan(scopes?.includes("own") ? "own" : "admin") && (
      <Confirm action="Revoke" what={name} onConfirm={revoke}>
        Whatever uses this key stops working at once.
      </Confirm>
    )
  );
}

const expiry = ({ expires }: Key) =>
  !expires ? "Never" : Date.parse(expires) < Date.now() ? <Badge tone="bad">Expired</Badge> : new Date(expires).toLocaleDateString();

const columns: Column<Key>[] = [
  { title: "Name", className: "min-w-24 font-medium wrap-anywhere", cell: ({ name }) => name },
  { title: "Scopes", className: "text-muted", cell: ({ scopes }) => scopes?.join(", ") },
  { title: "Made by", minor: true, className: "text-muted", cell: ({ maker }) => maker || "The server's operator" },
  { title: "Made", minor: true, className: "text-muted", cell: ({ created }) => <Time at={created} /> },
  { title: "Expires", className: "text-muted", cell: expiry },
  { cell: (key) => <Revoke of={key} /> },
];

function List() {
  const query = useQuery({ queryKey: ["keys"], queryFn: () => api.get("/keys") });
  return (
    <Loaded query={query}>
      {({ items }) =>
        items.length > 0 ? (
          <Table label="API keys" rows={items} id={({ id }) => id} columns={columns} />
        ) : (
          <Empty icon={KeyRound} title="No API keys yet">
            Choose “New key” to let a program of yours run this project's agents.
          </Empty>
        )
      }
    </Loaded>
  );
}

export default function Keys() {
  const [adding, setAdding] = useState(false);
  const add = (
    <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
      New key
    </Button>
  );
  return (
    <Frame about="For programs that call this project. A key can do no more than the member who made it." actions={add}>
      <List />
      {adding && <NewKey onClose={() => setAdding(false)} />}
    </Frame>
  );
}
