import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Role } from "@/account/roles";
import { api } from "@/api/client";
import { refresh, useMe } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { humanise } from "@/lib/format";
import { Badge } from "@/ui/Badge";
import { ActionDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Select } from "@/ui/Input";
import { Loaded } from "@/ui/Loaded";
import { type Column, Table } from "@/ui/Table";
import { toast } from "@/ui/toast";
import { Confirm } from "./Confirm";
import { Frame } from "./Frame";
import { Invitations, InviteButton, useGivenRoles } from "./Invitations";

type Member = Schemas["Member"];

function RoleChoice({ member: { email, role } }: { member: Member }) {
  const given = useGivenRoles();
  const own = useMe().user?.email === email;
  const [asked, setAsked] = useState<Role>();
  const save = async (next: Role) => {
    await api.put("/members/{email}", { params: { path: { email } }, body: { role: next } });
    await refresh("me", "members", "projects");
    toast(`The role of ${email} is now ${next}.`);
  };
  const change = useMutation({ mutationFn: save });
  if (!given.some(({ name }) => name === role)) return humanise(role);
  return (
    <Field bare label={`Role of ${email}`} error={change.error?.message}>
      <Select
        className="w-28"
        value={change.isPending ? change.variables : role}
        onChange={({ target }) => (own ? setAsked : change.mutate)(target.value as Role)}
      >
        {given.map(({ name }) => (
          <option key={name} value={name}>
            {humanise(name)}
          </option>
        ))}
      </Select>
      {asked && (
        <ActionDialog
          danger
          title={`Make yourself ${asked}?`}
          action="Change my role"
          onSubmit={() => save(asked)}
          onClose={() => setAsked(undefined)}
        >
          <p>Only someone else can give you your present role back.</p>
        </ActionDialog>
      )}
    </Field>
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
