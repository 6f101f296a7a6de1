import { humanise } from "@/lib/format";
import { asList, asText, numberPattern, toNumber } from "@/lib/json";
import { Field } from "@/ui/Field";
import { Checkbox, Input, Select } from "@/ui/Input";
import { Group } from "./Fields";
import { useProblems, useValue, type WidgetProps } from "./Form";

/** Text that is not yet a number is kept as text, so that no keystroke is lost and the server can say what is wrong. */
export const numberOrText = (text: string) => (numberPattern.test(text) ? toNumber(text) : text);

export function NumberField({ path, schema, required, ...field }: WidgetProps) {
  const [value, set] = useValue(path);
  return (
    <Field {...field} {...useProblems(path)}>
      <Input
        className="block max-w-48"
        required={required}
        value={asText(value)}
        placeholder={asText(schema.default)}
        onChange={({ target }) => set(target.value === "" && !field.bare ? undefined : numberOrText(target.value.trim()))}
      />
    </Field>
  );
}

export function FlagField(props: WidgetProps) {
  const { path, schema, required, label, hint } = props;
  const [value, set] = useValue(path);
  const problems = useProblems(path);
  if (schema["x-inherits"]) return <ChoiceField {...props} schema={{ enum: [true, false] }} />;
  const usual = schema.default === true;
  const checked = value === undefined ? usual : value === true;
  return (
    <Checkbox
      label={label}
      hint={hint}
      {...problems}
      checked={checked}
      onChange={(on) => set(on === usual && !required ? undefined : on)}
    />
  );
}

export function ChoiceField({ path, schema, required, ...field }: WidgetProps) {
  const [value, set] = useValue(path);
  const options = schema.enum ?? schema["x-choices"] ?? [];
  const chosen = value ?? schema.default;
  const known = options.some((option) => asText(option) === asText(chosen));
  return (
    <Field {...field} {...useProblems(path)}>
      <Select
        required={required}
        value={asText(chosen)}
        onChange={({ target }) => set(options.find((option) => asText(option) === target.value))}
      >
        {schema.default === undefined && (!required || chosen === undefined) && (
          <option value="">{required ? "Choose…" : "Default"}</option>
        )}
        {chosen !== undefined && !known && <option>{asText(chosen)}</option>}
        {options.map((option) => (
          <option key={asText(option)} value={asText(option)}>
            {option === true ? "Yes" : option === false ? "No" : asText(option)}
          </option>
        ))}
      </Select>
    </Field>
  );
}

/** Any number of a few choices. */
export function SeveralField({ schema, required, ...group }: WidgetProps) {
  const [value, set] = useValue(group.path);
  const chosen = asList(value ?? schema.default);
  const change = (next: typeof chosen) => set(next.length > 0 || required || schema.default ? next : undefined);
  return (
    <Group {...group} deep>
      <div className="flex flex-wrap gap-x-4 gap-y-1.5">
        {[...new Set([...(schema.items?.enum ?? []), ...chosen])].map((option) => (
          <Checkbox
            key={asText(option)}
            label={humanise(asText(option))}
            checked={chosen.includes(option)}
            onChange={(on) => change(on ? [...chosen, option] : chosen.filter((other) => other !== option))}
          />
        ))}
      </div>
    </Group>
  );
}
