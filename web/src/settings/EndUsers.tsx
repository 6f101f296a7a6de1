import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Contact } from "lucide-react";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { usePaged } from "@/api/usePaged";
import { Button } from "@/ui/Button";
import { Input } from "@/ui/Input";
import { Empty } from "@/ui/Page";
import { Pages } from "@/ui/Pages";
import { type Column, Table } from "@/ui/Table";
import { Time } from "@/ui/Time";
import { Frame } from "./Frame";
import { Profile } from "./Profile";

const columns: Column<Schemas["EndUser"]>[] = [
  {
    title: "End user",
    cell: ({ id }) => (
      <Link to="/settings/end-users" search={{ user: id }} className="link wrap-anywhere">
        {id}
      </Link>
    ),
  },
  { title: "Memories", className: "w-32", cell: ({ memories }) => memories },
  { title: "Changed", minor: true, className: "w-32 text-muted", cell: ({ updated }) => <Time at={updated} /> },
];

function Find() {
  const navigate = useNavigate();
  return (
    <form className="flex gap-2" action={(form) => navigate({ to: "/settings/end-users", search: { user: String(form.get("user")) } })}>
      <Input required name="user" aria-label="End user's id" placeholder="End user's id" />
      <Button type="submit">Open</Button>
    </form>
  );
}

function List() {
  const list = usePaged(["end-users"], (cursor) => api.get("/end-users", { params: { query: { cursor } } }), { every: false });
  return (
    <Pages list={list}>
      {(users) =>
        users.length > 0 ? (
          <Table label="End users" rows={users} id={({ id }) => id} columns={columns} />
        ) : (
          <Empty icon={Contact} title="No profiles yet">
            Turn on an agent's memory, and those whom it remembers appear here. Or open an id to begin its profile yourself.
          </Empty>
        )
      }
    </Pages>
  );
}

export default function EndUsers() {
  const { user } = useSearch({ from: "/settings/end-users" });
  return user ? (
    <Frame>
      <Profile key={user} user={user} />
    </Frame>
  ) : (
    <Frame about="What your agents know of the people whom they talk to." actions={<Find />}>
      <List />
    </Frame>
  );
}
