import { useQuery } from "@tanstack/react-query";
import { LockKeyhole, Plus } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { refresh, secretsQuery, useCan } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { SecretDialog } from "@/forms/CredentialField";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Empty } from "@/ui/Page";
import { type Column, Table } from "@/ui/Table";
import { Time } from "@/ui/Time";
import { Confirm } from "./Confirm";
import { Frame } from "./Frame";

type Secret = Schemas["Secret"];

function Actions({ secret: { name, hosts } }: { secret: Secret }) {
  const [replacing, setReplacing] = useState(false);
  const remove = () => api.delete("/secrets/{name}", { params: { path: { name } } }).then(() => refresh("secrets"));
  return (
    <>
      <Button small look="quiet" aria-label={`Replace ${name}`} onClick={() => setReplacing(true)}>
        Replace
      </Button>
      <Confirm action="Delete" what={name} onConfirm={remove}>
        Its value cannot be brought back. A secret that is in use is not deleted.
      </Confirm>
      {replacing && <SecretDialog name={name} hosts={hosts} onClose={() => setReplacing(false)} />}
    </>
  );
}

const columns: Column<Secret>[] = [
  { title: "Name", className: "font-medium wrap-anywhere", cell: ({ name }) => name },
  {
    title: "May be sent to",
    minor: true,
    className: "text-muted",
    cell: ({ hosts }) => hosts?.join(", ") || "Any host that an admin names",
  },
  { title: "Changed", minor: true, className: "w-32 text-muted", cell: ({ updated }) => <Time at={updated} /> },
];
const actions: Column<Secret> = { cell: (secret) => <Actions secret={secret} /> };

export default function Secrets() {
  const admin = useCan("admin");
  const query = useQuery({ ...secretsQuery, enabled: useCan("build") });
  const [adding, setAdding] = useState(false);
  const add = (
    <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
      New secret
    </Button>
  );
  return (
    <Frame about="Keys and passwords for models and tools. They are stored encrypted, and never shown again." actions={admin && add}>
      <Loaded query={query}>
        {(secrets) => (
          <>
            {secrets.length > 0 ? (
              <Table label="Secrets" rows={secrets} id={({ name }) => name} columns={admin ? [...columns, actions] : columns} />
            ) : (
              <Empty icon={LockKeyhole} title="No secrets yet">
                {admin ? "Choose “New secret” to store one." : "Ask an admin to store one."} Models and tools then refer to it by name.
              </Empty>
            )}
            {adding && <SecretDialog taken={secrets.map(({ name }) => name)} onClose={() => setAdding(false)} />}
          </>
        )}
      </Loaded>
    </Frame>
  );
}
