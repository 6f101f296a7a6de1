import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { definitionsQuery, refresh } from "@/api/queries";
import { readYaml } from "@/definition/yaml";
import { encodeFile } from "@/lib/files";
import { plural } from "@/lib/format";
import { asText } from "@/lib/json";
import { Button } from "@/ui/Button";
import { ActionDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { FileList, FilePicker } from "@/ui/FilePicker";
import { Fold } from "@/ui/Fold";
import { Checkbox, Input } from "@/ui/Input";
import { Failure, Notice } from "@/ui/Notice";

async function read(file: File, baseUrl: string) {
  const { file_content } = await encodeFile(file);
  const { source, ...rest } = await api.post("/imports/openapi", { body: { file_content, base_url: baseUrl || undefined } });
  const tools = source
    .split(/^---\n/m)
    .filter(Boolean)
    .map((text) => ({ text, spec: readYaml(text) }))
    .map(({ text, spec }) => ({ source: text, name: asText(spec.name), about: asText(spec.description) }));
  return { tools, ...rest };
}

/** Makes a draft of a tool for each chosen operation of an OpenAPI document. */
export default function Import({ onClose }: { onClose: () => void }) {
  const [file, setFile] = useState<File>();
  const [baseUrl, setBaseUrl] = useState("");
  const [ticked, setTicked] = useState<string[]>([]);
  const reading = useMutation({ mutationFn: (chosen: File) => read(chosen, baseUrl) });
  const taken = new Set(useQuery(definitionsQuery).data?.flatMap(({ kind, name }) => (kind === "tool" ? [name] : [])));
  const { tools = [], secrets = [], notes = [] } = reading.data ?? {};
  const chosen = tools.filter(({ name }) => ticked.includes(name) && !taken.has(name));
  const needed = secrets.filter((secret) => chosen.some(({ source }) => source.includes(`secrets.${secret.name}}}`)));
  const choose = ([picked]: File[]) => {
    setFile(picked);
    if (picked) reading.mutate(picked);
  };
  const create = async () => {
    try {
      for (const { name, source } of chosen) {
        await api.put("/definitions/{kind}/{name}/draft", { params: { path: { kind: "tool", name } }, body: { source, version: 0 } });
      }
    } finally {
      await refresh("definitions");
    }
  };
  return (
    <ActionDialog
      wide
      title="Import OpenAPI"
      action={`Make ${plural(chosen.length, "draft")}`}
      disabled={chosen.length === 0}
      onSubmit={create}
      onClose={onClose}
    >
      <p className="text-muted">
        Each operation becomes a tool. Read each before you publish it: the document chose its address and description.
      </p>
      <Field label="Base URL" hint="Only if the document has no address, or you want another.">
        <Input value={baseUrl} onChange={({ target }) => setBaseUrl(target.value)} onBlur={() => file && reading.mutate(file)} />
      </Field>
      <div className="flex flex-wrap items-center gap-2">
        <FilePicker one busy={reading.isPending} onFiles={choose}>
          Choose a document
        </FilePicker>
        <FileList files={file ? [file] : []} />
        {tools.length > 1 && (
          <Button small className="ml-auto" onClick={() => setTicked(chosen.length > 0 ? [] : tools.map(({ name }) => name))}>
            {chosen.length > 0 ? "Choose none" : "Choose all"}
          </Button>
        )}
      </div>
      <Failure error={reading.error} />
      <div className="relative max-h-72 space-y-2 overflow-y-auto empty:hidden">
        {tools.map(({ name, about }) => (
          <Checkbox
            key={name}
            label={name}
            hint={taken.has(name) ? "A tool has this name already." : about.slice(0, 200)}
            disabled={taken.has(name)}
            checked={ticked.includes(name) && !taken.has(name)}
            onChange={(on) => setTicked(on ? [...ticked, name] : ticked.filter((other) => other !== name))}
          />
        ))}
      </div>
      {needed.length > 0 && (
        <Notice>Set these secrets in Settings:{needed.map(({ name, hosts }) => `\n${name}, for ${hosts.join(", ")}`)}</Notice>
      )}
      {notes.length > 0 && (
        <Fold title={`${plural(notes.length, "thing")} left out or changed`}>
          <p className="whitespace-pre-line text-xs wrap-anywhere">{notes.join("\n")}</p>
        </Fold>
      )}
    </ActionDialog>
  );
}
