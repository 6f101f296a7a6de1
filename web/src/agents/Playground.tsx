import { useMutation } from "@tanstack/react-query";
import { Columns3, Play, Plus, X } from "lucide-react";
import { useState } from "react";
import { useCan, useDefaultModel, useMe, usePublished, useSettings } from "@/api/queries";
import { hasEnded, startRun, useTrace } from "@/api/trace";
import { Answer } from "@/chat/Answer";
import { Accounts, Steps } from "@/chat/Debug";
import { useVariables } from "@/chat/Variables";
import { useDraft } from "@/definition/useDraft";
import { writeYaml } from "@/definition/yaml";
import { FormField } from "@/forms/FormField";
import { encodeFile } from "@/lib/files";
import { asObject, asText } from "@/lib/json";
import { useStored } from "@/lib/stored";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { Field } from "@/ui/Field";
import { FileList, FilePicker } from "@/ui/FilePicker";
import { Select, Textarea } from "@/ui/Input";
import { Failure } from "@/ui/Notice";
import { Empty } from "@/ui/Page";
import { WithVariables } from "./values";

/** One model, and what came of the last try with it. */
type Entry = { model: string; run?: string; refusal?: string };

/** A browser keeps only six connections to a server, and each answer streams on one. */
const mostEntries = 4;

/** Runs the draft on several models at once, to compare their answers, time and cost. */
export function Playground() {
  const { draft, value, source } = useDraft();
  const usual = useDefaultModel();
  const current = asText(value.model) || usual || "";
  const { embedding, reranker, speech } = asObject(useSettings().models);
  const talking = usePublished("model").filter(({ name }) => ![embedding, reranker, speech].includes(name));
  const models = [...new Set([current, ...talking.map(({ name }) => name)])].filter(Boolean);
  const user = useMe().name;
  const [stored, setEntries] = useStored<Entry[]>(`playground/${draft.key}`);
  const entries: Entry[] = stored ?? models.slice(0, 2).map((model) => ({ model }));
  const [input = "", setInput] = useStored<string>(`playground/input/${draft.key}`);
  const [files, setFiles] = useState<File[]>([]);
  const variables = useVariables(draft.key, value);

  const run = useMutation({
    mutationFn: async () => {
      const request = {
        target: `${draft.kind}/${draft.name}`,
        input,
        user,
        variables: variables.values,
        files: await Promise.all(files.map(encodeFile)),
      };
      const tries = entries.map(({ model }) =>
        // With a fallback, a column could show another model's answer.
        startRun({ ...request, source: writeYaml(source, value, { ...value, model, fallback: undefined }) }).then(
          ({ id }) => ({ model, run: id }),
          (error: Error) => ({ model, refusal: error.message }),
        ),
      );
      setEntries(await Promise.all(tries));
    },
  });
  if (!useCan("build")) return <Empty icon={Columns3} title="Only builders can compare models" />;
  const unused = models.find((name) => !entries.some(({ model }) => model === name)) ?? current;
  return (
    <div className="mx-auto max-w-7xl space-y-4 p-4 md:p-6">
      <div className="card grid gap-4 p-4 md:grid-cols-2">
        <WithVariables>
          <FormField path={[draft.kind === "prompt" ? "text" : "instructions"]} hint="Changes here are changes to the draft." />
        </WithVariables>
        <div className="space-y-2">
          <Field label="Input">
            <Textarea value={input} onChange={(event) => setInput(event.target.value)} />
          </Field>
          {variables.fields}
          <FileList files={files} onRemove={(i) => setFiles(files.toSpliced(i, 1))} />
          <Failure error={run.error} />
          <div className="flex flex-wrap gap-2">
            <Button look="primary" icon={Play} busy={run.isPending} disabled={entries.length === 0} onClick={() => run.mutate()}>
              Run
            </Button>
            <FilePicker onFiles={(more) => setFiles([...files, ...more])}>Attach</FilePicker>
            <Button
              icon={Plus}
              disabled={entries.length >= mostEntries || !unused}
              onClick={() => setEntries([...entries, { model: unused }])}
            >
              Add a model
            </Button>
          </div>
        </div>
      </div>
      <div className="grid items-start gap-3 md:auto-cols-fr md:grid-flow-col">
        {entries.map((entry, i) => (
          <section key={i} aria-label={`Answer of ${entry.model}`} className="card min-w-0 space-y-3 p-3">
            <div className="flex items-center gap-2">
              <Select
                aria-label={`Model ${i + 1}`}
                className="flex-1"
                value={entry.model}
                onChange={({ target }) => setEntries(entries.with(i, { model: target.value }))}
              >
                {[...new Set([...models, entry.model])].map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
              {entry.model === current ? (
                <Badge tone="good">In use</Badge>
              ) : (
                <Button small onClick={() => draft.set(["model"], entry.model)}>
                  Use this
                </Button>
              )}
              {entries.length > 1 && (
                <IconButton small icon={X} label={`Remove model ${i + 1}`} onClick={() => setEntries(entries.toSpliced(i, 1))} />
              )}
            </div>
            <Result {...entry} />
          </section>
        ))}
      </div>
    </div>
  );
}

function Result({ run: id, refusal }: Entry) {
  const trace = useTrace(id);
  if (!trace.run)
    return refusal || trace.error ? (
      <Failure error={refusal ?? trace.error} />
    ) : (
      <p className="text-muted">{id ? "Working…" : "Run it to see this model's answer."}</p>
    );
  return (
    <>
      <Steps steps={trace.steps} all={false} />
      <Answer run={trace.run} trace={trace} />
      {hasEnded(trace.run) && <Accounts run={trace.run} />}
    </>
  );
}
