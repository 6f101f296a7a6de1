import { useQuery } from "@tanstack/react-query";
import { api, orMissing } from "@/api/client";
import { useDraft } from "@/definition/useDraft";
import { Fields } from "@/forms/Fields";
import { useForm, useProblems } from "@/forms/Form";
import { humanise } from "@/lib/format";
import { asObject, asText } from "@/lib/json";
import { Field } from "@/ui/Field";
import { Select } from "@/ui/Input";
import { Notice } from "@/ui/Notice";
import { Schedule } from "./Schedule";
import { useTypes } from "./types";
import { Webhook } from "./Webhook";

/** What starts the flow. */
export function TriggerSettings() {
  const { draft, value, published } = useDraft();
  const { triggers } = useTypes();
  const type = asText(asObject(value.trigger).type);
  const current = triggers.find(({ name }) => name === type);
  const state = useQuery({
    queryKey: ["definitions", "flow", draft.name, "trigger", published?.version],
    queryFn: async () => (await orMissing(api.get("/flows/{name}/trigger", { params: { path: { name: draft.name } } }))) ?? null,
    enabled: published !== undefined,
  }).data;
  const live = state?.type === type ? state : undefined;
  const choose = (next: string) =>
    draft.set(["trigger"], next ? { type: next, ...(next === "schedule" && { cron: "0 9 * * *" }) } : undefined);
  return (
    <>
      <Field
        label="Trigger"
        hint={current?.schema.description ?? "Other flows and agents can run it too."}
        {...useProblems(["trigger"], false)}
      >
        <Select value={type} disabled={useForm().readOnly} onChange={({ target }) => choose(target.value)}>
          <option value="">None: by hand or by the API</option>
          {triggers.map(({ name }) => (
            <option key={name} value={name}>
              {humanise(name)}
            </option>
          ))}
        </Select>
      </Field>
      {live?.problem && <Notice tone="warn">{live.problem}</Notice>}
      {current && <Fields key={type} path={["trigger"]} except={["type"]} />}
      {type === "webhook" && <Webhook live={live !== undefined} />}
      {type === "schedule" && <Schedule live={live} />}
    </>
  );
}
