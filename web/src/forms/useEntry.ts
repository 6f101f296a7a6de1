import { useState } from "react";
import { asObject, type Json, type JsonObject } from "@/lib/json";
import { useStored } from "@/lib/stored";
import type { FieldProblem } from "./Form";
import { asSchema, type Schema } from "./schema";

/** What someone has entered in a form for an object. All but its hidden fields outlive a reload. */
export function useEntry(id: string, schema: Schema) {
  const [kept, setKept] = useStored<JsonObject>(`entry/${id}`);
  const [typed, setTyped] = useState<JsonObject>();
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => [name, asSchema(field)] as const);
  const value: JsonObject = {};
  for (const [name, field] of fields) {
    // A box that was never ticked is a no.
    const given = (typed ?? kept)?.[name] ?? (field.type === "boolean" && schema.required?.includes(name) ? false : undefined);
    if (given !== undefined) value[name] = given;
  }
  const onChange = (next: Json | undefined) => {
    const all = asObject(next);
    setTyped(all);
    setKept(
      Object.fromEntries(
        fields.filter(([, field]) => !field.hidden && field["x-widget"] !== "password").map(([name]) => [name, all[name]]),
      ),
    );
  };
  return { id, schema, value, onChange };
}

/** Finds the fields that a refusal names, as in "…: amount: must be more than 0; order: is required". */
export function problemsIn(refusal: string | undefined, schema: Schema): FieldProblem[] {
  const found = [...(refusal ?? "").matchAll(/(?<=^|[:;] )([\w-]+)(?:[.[]\S*)?: /g)].filter(([, name = ""]) =>
    Object.hasOwn(schema.properties ?? {}, name),
  );
  return found.map((match, i) => ({
    path: [match[1] ?? ""],
    message: refusal?.slice(match.index + match[0].length, found[i + 1]?.index).replace(/; $/, "") ?? "",
  }));
}
