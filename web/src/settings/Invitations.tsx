import { useQuery } from "@tanstack/react-query";
import { UserPlus } from "lucide-react";
import { useState } from "react";
import { Ask, AskForm } from "@/account/AskForm";
import { type Role, roles } from "@/account/roles";
import { api } from "@/api/client";
import { refresh, useMe } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { Cards } from "@/definition/Templates";
import { humanise } from "@/lib/format";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Failure } from "@/ui/Notice";
import { type Column, Table } from "@/ui/Table";
import { Time } from "@/ui/Time";
import { Confirm } from "./Confirm";
import { ShownOnce } from "./ShownOnce";

type Invitation = Schemas["Invitation"];

/** The roles that the user may give and take away. */
export function useGivenRoles() {
  const { scopes } = useMe();
  return roles.filter(({ scope }) => scopes.includes(scope));
}

function InviteDialog({ onClose }: { onClose: () => void }) {
  const given = useGivenRoles();
  const [role, setRole] = useState("builder");
  const [made, setMade] = useState<Invitation>();
  const invite = async ({ email }: { email: string }) => {
    setMade(await api.post("/invitations", { body: { email, role: role as Role } }));
    await refresh("members");
  };
  return made ? (
    <ShownOnce title={`Send this to ${made.email}`} label="Invitation link" value={made.link ?? ""} onClose={onClose}>
      Beadle sends no mail, so pass the link on yourself. It works once, for a week, for whoever has it.
    </ShownOnce>
  ) : (
    <Dialog wide title="Invite someone" onClose={onClose}>
      <AskForm action="Make a link" blame={{ email: /email address|already/ }} onSubmit={invite} onCancel={onClose}>
        <Ask name="email" label="Email" type="email" />
        <Cards label="Role" options={given} value={role} onChange={setRole} />
      </AskForm>
    </Dialog>
  );
}

export function InviteButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button look="primary" icon={UserPlus} onClick={() => setOpen(true)}>
        Invite
      </Button>
      {open && <InviteDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function Revoke({ invitation: { id, email, role } }: { invitation: Invitation }) {
  const revoke = () => api.delete("/invitations/{id}", { params: { path: { id } } }).then(() => refresh("members"));
  return (
    useGivenRoles().some(({ name }) => name === role) && (
      <Confirm action="Revoke" what={`the invitation of ${email}`} onConfirm={revoke}>
        Its link stops working. You can then make another.
      </Confirm>
    )
  );
}

const columns: Column<Invitation>[] = [
  { title: "Invited", className: "wrap-anywhere", cell: ({ email }) => email },
  { title: "Expires", minor: true, className: "w-32 text-muted", cell: ({ expires }) => <Time at={expires} /> },
  { title: "Role", className: "md:w-56", cell: ({ role }) => humanise(role) },
  { cell: (invitation) => <Revoke invitation={invitation} /> },
];

export function Invitations() {
  const { data, error } = useQuery({ queryKey: ["members", "invitations"], queryFn: () => api.get("/invitations") });
  return data?.items.length ? (
    <Table label="Invitations" rows={data.items} id={({ id }) => id} columns={columns} />
  ) : (
    <Failure error={error} />
  );
}
