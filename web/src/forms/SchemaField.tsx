import { useState } from "react";
import { getAt } from "@/lib/json";
import { Choice } from "@/ui/Choice";
import { Group } from "./Fields";
import { useValue, type WidgetProps } from "./Form";
import { JsonField } from "./JsonField";
import { Properties } from "./Properties";

const views = [
  ["visual", "Visual"],
  ["json", "JSON"],
] as const;

function Described({ inputs, ...props }: WidgetProps & { inputs: boolean }) {
  const [value] = useValue(props.path);
  const drawable = inputs || value === undefined || getAt(value, ["type"]) === "object";
  const [view, setView] = useState<"visual" | "json">(drawable ? "visual" : "json");
  const action = drawable && <Choice label={`Editor of ${props.label}`} value={view} options={views} onChange={setView} />;
  if (view === "json" || !drawable) return <JsonField {...props} action={action} />;
  const noun = !inputs ? "field" : props.schema["x-widget"] === "variables" ? "variable" : "input";
  return (
    <Group {...props} action={action}>
      <Properties path={props.path} noun={noun} inputs={inputs} outermost />
    </Group>
  );
}

/** A JSON Schema, drawn as a list of fields or written as JSON. */
export const SchemaField = (props: WidgetProps) => <Described {...props} inputs={false} />;

/** The same for a tool's inputs or an agent's variables, which are such fields by name. */
export const InputsField = (props: WidgetProps) => <Described {...props} inputs />;
