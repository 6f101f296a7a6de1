import { Fields } from "@/forms/Fields";
import { Form } from "@/forms/Form";
import { inputsSchema } from "@/forms/schema";
import { useEntry } from "@/forms/useEntry";
import { asObject, asText, type JsonObject } from "@/lib/json";
import { Fold } from "@/ui/Fold";

/** The variables that a definition declares, and those that it only uses, in a template or as an input's binding. */
function variablesOf(definition: JsonObject) {
  const used = [...asText(definition).matchAll(/(?:\{\{\s*|"bind":")variables\.([\w-]+)\s*(?:\}\}|")/g)].map(([, name]) => [
    name,
    { optional: true },
  ]);
  return inputsSchema({ ...Object.fromEntries(used), ...asObject(definition.variables) });
}

/** Asks for the values of a definition's variables. */
export function useVariables(id: string, definition: JsonObject) {
  const schema = variablesOf(definition);
  const entry = useEntry(`variables/${id}`, schema);
  const fields = Object.keys(schema.properties ?? {}).length > 0 && (
    <Fold title="Variables" open={schema.required?.some((name) => entry.value[name] === undefined)}>
      <Form {...entry}>
        <Fields />
      </Form>
    </Fold>
  );
  return { values: entry.value, fields };
}
