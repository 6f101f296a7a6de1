import { useState } from "react";
import { Fields } from "@/forms/Fields";
import { Form } from "@/forms/Form";
import { inputsSchema, type Schema } from "@/forms/schema";
import { asObject, asText, type Json, type JsonObject } from "@/lib/json";
import { useStored } from "@/lib/stored";
import { Fold } from "@/ui/Fold";

/** The variables that a definition declares, and those that it only uses. */
function variablesOf(definition: JsonObject): Schema {
  const used = [...asText(definition).matchAll(/\{\{\s*variables\.([\w-]+)\s*\}\}/g)].map(([, name]) => [name, { optional: true }]);
  return inputsSchema({ ...Object.fromEntries(used), ...asObject(definition.variables) });
}

/** Asks for the values of a definition's variables, and remembers all but the hidden ones. */
export function useVariables(id: string, definition: JsonObject) {
  const schema = variablesOf(definition);
  const [kept, setKept] = useStored<JsonObject>(`variables/${id}`);
  const [typed, setTyped] = useState<JsonObject>();
  const only = (given: Json | undefined, wanted: (field: Schema) => boolean) =>
    Object.fromEntries(
      Object.entries(asObject(given)).filter(([name]) => schema.properties?.[name] && wanted(schema.properties[name] as Schema)),
    );
  const values = only(typed ?? kept, () => true);
  const change = (next: Json | undefined) => {
    setTyped(asObject(next));
    setKept(only(next, (field) => field["x-widget"] !== "password"));
  };
  const fields = Object.keys(schema.properties ?? {}).length > 0 && (
    <Fold title="Variables" open={schema.required?.some((name) => values[name] === undefined)}>
      <Form id={`variables/${id}`} schema={schema} value={values} onChange={change}>
        <Fields />
      </Form>
    </Fold>
  );
  return { values, fields };
}
