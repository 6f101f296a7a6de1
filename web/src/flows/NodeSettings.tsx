import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { definitionQuery } from "@/api/queries";
import { UsedBy } from "@/definition/Reference";
import { useDraft } from "@/definition/useDraft";
import { Fields } from "@/forms/Fields";
import { FormContext, useForm, useProblems } from "@/forms/Form";
import { NewUsed } from "@/forms/NewUsed";
import { asSchema, type Schema } from "@/forms/schema";
import { asObject, asText, getAt, type Json, numberPattern, type Path, toNumber } from "@/lib/json";
import { namePattern, nameRule, parseRef } from "@/lib/names";
import { NameInput } from "@/ui/NameInput";
import { Failure, Notice } from "@/ui/Notice";
import { checkName, rename, setBranches } from "./edits";
import { nodeOf } from "./graph";
import { NextNodes } from "./NextNodes";
import { declaredBy, nodeSchema } from "./nodeSchema";
import { useTypes } from "./types";
import { useActions } from "./useFlow";

/** An argument is typed as text, since it may be a template. A plain number or yes or no is stored as one. */
function literal(typed: Json | undefined, { type }: Schema) {
  if (typeof typed !== "string") return typed;
  if ((type === "number" || type === "integer") && numberPattern.test(typed)) return toNumber(typed);
  return type === "boolean" && (typed === "true" || typed === "false") ? typed === "true" : typed;
}

export function NodeSettings({ name, only }: { name: string; only?: string[] }) {
  const { draft, value, published } = useDraft();
  const form = useForm();
  const { select } = useActions();
  const node = nodeOf(value, name);
  const path = ["nodes", name];
  const type = useTypes().nodes.find((variant) => variant.name === node.type)?.schema;
  const use = asSchema(type?.properties?.use);
  const ref = parseRef(asText(node.use), use["x-kinds"]?.[0]);
  const used = asObject(useQuery({ ...definitionQuery(ref), enabled: !!ref.name }).data?.spec);
  const { error, warning } = useProblems(path, false);

  const set = (at: Path, next: Json | undefined) => {
    const [, , field, argument] = at;
    if (field === "branches" && at.length === 3) return draft.update((flow) => setBranches(flow, name, next), at.join("/"));
    if (field !== "with" || at.length !== 4) return form.set(at, next);
    form.set(at, literal(next, asSchema(declaredBy(used).properties?.[argument ?? ""])));
    // An empty with would send no arguments, where none sends the input.
    if (asText(getAt(draft.state.value, [...path, field])) === "{}") form.set([...path, field], undefined);
  };
  // It is new if it has its type for a name, as the palette gives it, and has not been published.
  const [isNew] = useState(name.replace(/_\d+$/, "") === node.type && !getAt(published?.spec, path));
  const renamed = (to: string) => {
    draft.update((flow) => rename(flow, name, to, isNew), "rename");
    select([to]);
  };
  const fields = (
    <FormContext value={{ ...form, set }}>
      <UsedBy value={{ ref, node }}>
        <Fields path={path} schema={type && nodeSchema(type, value, name, used)} except={type ? ["type"] : []} only={only} />
      </UsedBy>
    </FormContext>
  );
  if (only) return fields;
  return (
    <>
      <p className="text-muted text-xs">{type?.description}</p>
      <Failure error={error && `${name} ${error}`} />
      {warning && <Notice tone="warn">{warning}</Notice>}
      <NameInput
        label="Node name"
        value={name}
        disabled={form.readOnly}
        check={(to) => (namePattern.test(to) ? checkName(value, name, to) : nameRule)}
        onRename={renamed}
      />
      {fields}
      {!node.use && use["x-common"] && !type?.required?.includes("use") && <NewUsed kinds={use["x-kinds"] ?? []} />}
      <NextNodes name={name} />
    </>
  );
}
