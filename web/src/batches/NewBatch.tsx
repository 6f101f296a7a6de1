import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useMemo, useState } from "react";
import { apiUrl, send } from "@/api/client";
import { definitionQuery } from "@/api/queries";
import { Fields } from "@/forms/Fields";
import { Form } from "@/forms/Form";
import type { Schema } from "@/forms/schema";
import { asObject, asText, type Json } from "@/lib/json";
import { formatRef, parseRef, randomId } from "@/lib/names";
import { ActionDialog } from "@/ui/Dialog";
import { FileList, FilePicker } from "@/ui/FilePicker";
import { Checkbox } from "@/ui/Input";

const byName = (description: string): Schema => ({ type: "object", additionalProperties: { type: "string" }, description });

const options: Schema = {
  type: "object",
  required: ["target"],
  properties: {
    target: { type: "string", label: "Run", "x-kinds": ["tool", "agent", "prompt", "flow"] },
    input: {
      type: "string",
      "x-widget": "text",
      description: "Each row's message, with {{Column name}} for its cells. By default, the column named input.",
    },
    test: { type: "boolean", label: "Only simulate changes" },
    trusted: { type: "boolean", description: "The rows are your own data, not outside content." },
    map: { ...byName("For an input or a variable, the column that fills it, if their names differ."), label: "Columns" },
    sheet: { type: "string", description: "Needed if the file has several." },
    decimal: { enum: ["point", "comma"], description: "The file's decimal mark." },
    variables: byName("Values that all rows share."),
    user: { type: "string", description: "The end user's id, for all rows." },
    concurrency: { type: "integer", default: 8, description: "How many rows run at once." },
  },
};

export function NewBatch({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const [file, setFile] = useState<File>();
  const [value, setValue] = useState<Json>();
  const [confirmed, setConfirmed] = useState("");
  const ref = parseRef(asText(asObject(value).target), "tool");
  const target = ref.name && formatRef(ref);
  const effect = useQuery({ ...definitionQuery(ref), enabled: target.startsWith("tool/") }).data?.effect;
  const unused = ref.kind === "tool" ? ["input", "test"] : [];
  // Sent again unchanged after a lost connection, it makes no second batch.
  const attempt = useMemo(() => ({ file, value, key: randomId() }), [file, value]);
  const start = async () => {
    const body = new FormData();
    for (const [name, given] of Object.entries({ ...asObject(value), target }))
      if (!unused.includes(name)) body.append(name, asText(given));
    body.append("confirm", String(confirmed === target));
    body.append("file", attempt.file ?? "");
    const response = await send(new Request(apiUrl("/batches"), { method: "POST", headers: { "Idempotency-Key": attempt.key }, body }));
    await navigate({ to: "/batches/$id", params: { id: (await response.json()).id } });
  };
  const ready = file && target && (!effect?.changes_data || confirmed === target);
  return (
    <ActionDialog title="New batch" action="Start" disabled={!ready} onSubmit={start} onClose={onClose}>
      <div className="space-y-1.5">
        <FilePicker one onFiles={([picked]) => setFile(picked)}>
          Choose a CSV or Excel file
        </FilePicker>
        <FileList files={file ? [file] : []} />
        <p className="text-muted text-xs">Its first row names the columns. They fill the inputs and variables of the same names.</p>
      </div>
      <Form id="batch" schema={options} value={value} onChange={setValue}>
        <Fields except={unused} common={["input", "test", "trusted"]} />
      </Form>
      {effect?.changes_data && (
        <Checkbox
          label="Make its change for every row"
          hint={`It changes data: ${effect.why}.`}
          checked={confirmed === target}
          onChange={(on) => setConfirmed(on ? target : "")}
        />
      )}
    </ActionDialog>
  );
}
