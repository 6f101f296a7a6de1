import { useState } from "react";
import { Ask, AskForm } from "@/account/AskForm";
import { api, apiUrl } from "@/api/client";
import { refresh, useMe } from "@/api/queries";
import type { Scope } from "@/api/types";
import { Dialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Checkbox, Select } from "@/ui/Input";
import { ShownOnce } from "./ShownOnce";

const allows: Record<Scope, string> = {
  read: "See definitions, runs and traces.",
  "run-reads": "Start runs that change no data.",
  run: "Start and cancel any run, and manage end users.",
  approve: "Decide approvals.",
  build: "Change definitions.",
  admin: "Manage models, settings, secrets, keys and members.",
  own: "Manage owners.",
};

const day = 86_400_000;

export function NewKey({ onClose }: { onClose: () => void }) {
  const own = useMe().scopes as Scope[];
  const [scopes, setScopes] = useState<Scope[]>(["read", "run"]);
  const [key, setKey] = useState<string>();
  const create = async ({ name, days }: { name: string; days: string }) => {
    if (scopes.length === 0) throw new Error("Choose at least one scope."); // or the server would give its default
    const expires = days ? new Date(Date.now() + Number(days) * day).toISOString() : undefined;
    setKey((await api.post("/keys", { body: { name, scopes, expires } })).key);
    await refresh("keys");
  };
  return key ? (
    <ShownOnce title="Your new key" label="API key" value={key} onClose={onClose}>
      Send it to {apiUrl("")} in the header <code className="font-mono text-xs">Authorization: Bearer KEY</code>.
    </ShownOnce>
  ) : (
    <Dialog title="New API key" onClose={onClose}>
      <AskForm action="Create" blame={{ name: /^name\b/ }} onSubmit={create} onCancel={onClose}>
        <Ask name="name" label="Name" hint="Runs and the audit log show it." />
        <fieldset className="space-y-1.5">
          <legend className="font-medium">Scopes</legend>
          {own.map((scope) => (
            <Checkbox
              key={scope}
              label={scope}
              hint={allows[scope]}
              checked={scopes.includes(scope)}
              onChange={(on) => setScopes(own.filter((one) => (one === scope ? on : scopes.includes(one))))}
            />
          ))}
        </fieldset>
        <Field label="Expires">
          <Select name="days" defaultValue="">
            <option value="">Never</option>
            {[7, 30, 90, 365].map((days) => (
              <option key={days} value={days}>
                In {days} days
              </option>
            ))}
          </Select>
        </Field>
      </AskForm>
    </Dialog>
  );
}
