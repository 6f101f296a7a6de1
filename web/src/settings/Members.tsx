import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { aboutRole, type Role } from "@/account/roles";
import { api } from "@/api/client";
import { refresh, useMe } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { humanise } from "@/lib/format";
import { Badge } from "@/ui/Badge";
import { ActionDialog } from "@/ui/Dialog";
import { Select } from "@/ui/Input";
import { Loaded } from "@/ui/Loaded";
import { type Column, Table } from "@/ui/Table";
import { Confirm } from "./Confirm";
import { Frame } from "./Frame";
import { Invitations, InviteButton, useGivenRoles } from "./Invitations";

type Member = Schemas["Member"];

/** It asks first, since an arrow key alone changes a closed list. */
function RoleChoice({ member: { email, role } }: { member: Member }) {
  const given = useGivenRoles();
  const own = useMe().user?.email === email;
  const [asked, setAsked] = useState<Role>();
  const save = async (next: Role) => {
    await api.put("/members/{email}", { params: { path: { email } }, body: { role: next } });
    await refresh("me", "members", "projects");
  };
  if (!given.some(({ name }) => name === role)) return humanise(role);
  return (
    <>
      <Select aria-label={`Role of ${email}`} className="w-28" value={role} onChange={({ target }) => setAsked(target.value as Role)}>
        {given.map(({ name }) => (
          <option key={name} value={name}>
            {humanise(name)}
          </option>
        ))}
      </Select>
      {asked && (
        <ActionDialog
          danger={own}
          title={`Make ${own ? "yourself" : email} ${asked}?`}
          action="Change role"
          onSubmit={() => save(asked)}
          onClose={() => setAsked(undefined)}
        >
          <p>
            {aboutRole(asked)} {own && "Only someone else can give you your present role back."}
          </p>
        </ActionDialog>
      )}
    </>
  );
}

function Remove({ member: { email, role } }: { member: Member }) {
  const remove = () => api.delete("/members/{email}", { params: { path: { email } } }).then(() => refresh("me", "members", "projects"));
  return (
    useGivenRoles().some(({ name }) => name === role) && (
      <Confirm action="Remove" what={email} onConfirm={remove}>
        They lose this project at once, and the API keys and invitations that they made here stop working.
      </Confirm>
    )
  );
}

const Who = ({ member: { name, email, verified } }: { member: Member }) => (
  <div className="wrap-anywhere">
    <span className="mr-2 font-medium">{name || email}</span>
    {!verified && <Badge title="They joined by a link, which does not prove that the email is theirs.">Email not verified</Badge>}
    {name && <div className="text-muted text-xs">{email}</div>}
  </div>
);

const columns: Column<Member>[] = [
  { title: "Member", cell: (member) => <Who member={member} /> },
  { title: "Role", className: "md:w-56", cell: (member) => <RoleChoice member={member} /> },
  { cell: (member) => <Remove member={member} /> },
];

function List() {
  const query = useQuery({ queryKey: ["members"], queryFn: () => api.get("/members") });
  return <Loaded query={query}>{({ items }) => <Table label="Members" rows={items} id={({ email }) => email} columns={columns} />}</Loaded>;
}

export default function Members() {
  return (
    <Frame about="The people who can open this project. A change of role holds at once." actions={<InviteButton />}>
      <List />
      <Invitations />
    </Frame>
  );
}
