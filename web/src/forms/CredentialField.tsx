import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { refresh, secretsQuery, useCan } from "@/api/queries";
import { asText, getAt } from "@/lib/json";
import { freeName } from "@/lib/names";
import { Button } from "@/ui/Button";
import { ActionDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Input, Select } from "@/ui/Input";
import { useForm, useProblems, useValue, type WidgetProps } from "./Form";
import { TextField } from "./TextField";

/** Picks one of the project's secrets, so that a key is never typed into a definition. */
export function CredentialField(props: WidgetProps) {
  const { path, schema: _, required, ...field } = props;
  const [value, set] = useValue(path);
  const [adding, setAdding] = useState(false);
  const secrets = useQuery({ ...secretsQuery, enabled: useCan("build") }).data?.map((secret) => secret.name) ?? [];
  const problems = useProblems(path);
  const suggested = `${asText(getAt(useForm().value, ["name"]))}_${path.at(-1)}`.toUpperCase().replace(/\W/g, "_").replace(/^_/, "");
  const name = asText(value).match(/^\{\{secrets\.([^.}]+)\}\}$/)?.[1];
  const choose = (secret: string) => set(secret ? `{{secrets.${secret}}}` : undefined);
  const add = useCan("admin") && (
    <Button small look="quiet" icon={KeyRound} className="h-6" onClick={() => setAdding(true)}>
      New secret
    </Button>
  );
  return (
    <>
      {value && !name ? (
        <TextField {...props} action={add} />
      ) : (
        <Field {...field} {...problems} hint={field.hint?.replace(/ ?Write it as .*/, "")} action={add}>
          <Select value={name ?? ""} onChange={(event) => choose(event.target.value)}>
            <option value="">{required ? "Choose a secret…" : "None"}</option>
            {name && !secrets.includes(name) && <option value={name}>{name} (not set)</option>}
            {secrets.map((secret) => (
              <option key={secret}>{secret}</option>
            ))}
          </Select>
        </Field>
      )}
      {adding && <SecretDialog name={freeName(suggested, secrets)} taken={secrets} onSaved={choose} onClose={() => setAdding(false)} />}
    </>
  );
}

type DialogProps = {
  name?: string;
  hosts?: string[] | null;
  /** The names that may not be used. Without it, the dialog replaces the value of the secret that it is given. */
  taken?: string[];
  onSaved?: (name: string) => void;
  onClose: () => void;
};

export function SecretDialog({ taken, onSaved, onClose, ...given }: DialogProps) {
  const [name, setName] = useState(given.name ?? "");
  const [value, setValue] = useState("");
  const [hosts, setHosts] = useState(given.hosts?.join(", ") ?? "");
  const clash = taken?.includes(name) ? "A secret has this name already." : undefined;
  const save = async () => {
    await api.put("/secrets/{name}", { params: { path: { name } }, body: { value, hosts: hosts.split(/[\s,]+/).filter(Boolean) } });
    await refresh("secrets");
    onSaved?.(name);
  };
  return (
    <ActionDialog
      title={taken ? "New secret" : `Replace ${name}`}
      action="Save secret"
      disabled={!!clash}
      onSubmit={save}
      onClose={onClose}
    >
      {taken && (
        <Field label="Name" error={clash}>
          <Input required value={name} onChange={(event) => setName(event.target.value)} />
        </Field>
      )}
      <Field label="Value" hint="It is stored encrypted, and never shown again.">
        <Input required type="password" autoComplete="new-password" value={value} onChange={(event) => setValue(event.target.value)} />
      </Field>
      <Field
        label="Hosts"
        hint="Where it may be sent, such as shop.example. With none it may go anywhere, and only what an admin publishes can use it."
      >
        <Input value={hosts} onChange={(event) => setHosts(event.target.value)} />
      </Field>
    </ActionDialog>
  );
}
