import { useState } from "react";
import { isObject } from "@/lib/json";
import { Select } from "@/ui/Input";
import { useValue, type WidgetProps } from "./Form";
import { JsonField } from "./JsonField";
import { MapField } from "./MapField";
import { TextField } from "./TextField";

/** A value of any type: text, named fields, or JSON. */
export function AnyField(props: WidgetProps) {
  const [value, set] = useValue(props.path);
  const [asJson, setAsJson] = useState(false);
  const mode = asJson ? "JSON" : isObject(value) ? "Fields" : value === undefined || typeof value === "string" ? "Text" : "JSON";
  const choose = (next: string) => {
    setAsJson(next === "JSON");
    if (next === "Fields" && !isObject(value)) set(value === undefined || value === "" ? {} : { value });
    else if (next === "Text" && typeof value !== "string")
      set(isObject(value) && Object.keys(value).length === 0 ? "" : JSON.stringify(value));
  };
  const action = (
    <Select
      small={!props.bare}
      aria-label={`Form of ${props.label}`}
      value={mode}
      onChange={(event) => choose(event.target.value)}
      className="w-20 shrink-0"
    >
      <option>Text</option>
      <option>Fields</option>
      <option>JSON</option>
    </Select>
  );
  const Widget = { Text: TextField, Fields: MapField, JSON: JsonField }[mode];
  return <Widget {...props} schema={{ ...props.schema, "x-widget": "text" }} action={action} />;
}
