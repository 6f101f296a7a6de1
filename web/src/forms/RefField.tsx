import { usePublished } from "@/api/queries";
import { kindOf } from "@/definition/kinds";
import { Reference } from "@/definition/Reference";
import { asText } from "@/lib/json";
import { formatRef, parseRef } from "@/lib/names";
import { Field } from "@/ui/Field";
import { Select } from "@/ui/Input";
import { useProblems, useValue, type WidgetProps } from "./Form";
import { NewUsed } from "./NewUsed";

/** Names another definition, and says what that one is. */
export function RefField({ path, schema, required, none, hint, ...field }: WidgetProps & { none?: string }) {
  const [value, set] = useValue(path);
  const kinds = schema["x-kinds"] ?? [];
  const choices = usePublished(...kinds);
  const ref = value ? parseRef(asText(value), kinds[0]) : undefined;
  const chosen = ref ? formatRef({ ...ref, version: undefined }, kinds[0]) : "";
  const text = (def: { kind: string; name: string }) => formatRef({ kind: def.kind, name: def.name }, kinds[0]);
  const lack = choices.length === 0 && !ref ? `No ${kindOf(kinds[0] ?? "").one} has been published yet.` : "";
  return (
    <div className="space-y-1.5">
      <Field {...field} hint={[hint, lack].filter(Boolean).join(" ")} {...useProblems(path)}>
        <Select value={chosen} onChange={({ target }) => set(target.value || undefined)}>
          {(!required || !ref) && <option value="">{required ? "Choose…" : (none ?? (kinds[0] === "model" ? "Default" : "None"))}</option>}
          {ref && !choices.some((def) => text(def) === chosen) && <option>{chosen}</option>}
          {choices.map((def) => (
            <option key={text(def)}>{text(def)}</option>
          ))}
        </Select>
      </Field>
      {required && !ref && <NewUsed kinds={kinds} />}
      {ref && <Reference to={ref} onPin={(version) => set(formatRef({ ...ref, version }, kinds[0]))} />}
    </div>
  );
}
