import { Settings2 } from "lucide-react";
import { humanise } from "@/lib/format";
import { asText, isObject, type Json } from "@/lib/json";
import { IconButton } from "@/ui/Button";
import { Field } from "@/ui/Field";
import { Select } from "@/ui/Input";
import { Fields, inset } from "./Fields";
import { useProblems, useValue, type WidgetProps } from "./Form";
import { FormField } from "./FormField";
import { asSchema, blank, fits, type Schema } from "./schema";

type Mode = { name: string; start: Json; detail?: Schema };

/** The ways to fill one alternative: each of its fixed values, or else itself. */
function modesOf(schema: Schema): Mode[] {
  if (schema.enum) return schema.enum.map((value) => ({ name: asText(value), start: value }));
  if (schema.type === "boolean") return [true, false].map((on) => ({ name: on ? "On" : "Off", start: on }));
  const [first, second] = Object.keys(schema.properties ?? {});
  const name = first
    ? second
      ? "Custom"
      : humanise(first)
    : schema["x-kinds"]
      ? `A ${schema["x-kinds"][0]}`
      : humanise(String(schema.type ?? "other"));
  return [{ name: `${name}…`, start: blank(schema), detail: schema }];
}

/** A field that can be written in more than one way. */
export function EitherField(props: WidgetProps) {
  const { path, schema, required, ...field } = props;
  const [value, set] = useValue(path);
  const problems = useProblems(path, false);
  const [short, long] = schema.anyOf ?? [];
  // A name alone is short for an object with that name as its one required field.
  const named = short?.["x-kinds"] && long?.required?.length === 1 ? long.required[0] : undefined;
  if (named && short && long) {
    if (isObject(value)) return <FormField {...props} schema={long} />;
    return (
      <div className="flex items-start gap-1">
        <div className="min-w-0 flex-1">
          <FormField {...props} schema={{ ...short, ...asSchema(long.properties?.[named]) }} />
        </div>
        <IconButton icon={Settings2} label={`Settings of ${props.label}`} onClick={() => set({ [named]: value })} />
      </div>
    );
  }

  const modes = (schema.anyOf ?? []).flatMap(modesOf);
  const mode = modes.find(({ start, detail }) => (detail ? fits(detail, value) : start === value));
  return (
    <div className="space-y-2">
      <Field {...field} {...(!mode?.detail || isObject(value) ? problems : {})}>
        <Select value={mode?.name ?? ""} onChange={({ target }) => set(modes.find(({ name }) => name === target.value)?.start)}>
          {(!required || !mode) && <option value="">Default</option>}
          {modes.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>
      {mode?.detail && (
        <div className={inset}>
          {mode.detail.properties ? (
            <Fields path={path} schema={mode.detail} />
          ) : (
            <FormField path={path} schema={mode.detail} label={`Value of ${props.label}`} bare required />
          )}
        </div>
      )}
    </div>
  );
}
