import type { ComponentType } from "react";
import type { Path } from "@/lib/json";
import { AnyField } from "./AnyField";
import { ChoiceField, FlagField, NumberField, SeveralField } from "./basic";
import { CredentialField } from "./CredentialField";
import { EitherField } from "./EitherField";
import { ObjectField } from "./Fields";
import { marked, useForm, type WidgetProps } from "./Form";
import { ListField } from "./ListField";
import { MapField } from "./MapField";
import { RefField } from "./RefField";
import { InputsField, SchemaField } from "./SchemaField";
import { labelOf, type Schema, schemaAt } from "./schema";
import { TextField } from "./TextField";

function widgetFor(schema: Schema): ComponentType<WidgetProps> {
  if (schema["x-widget"] === "schema") return SchemaField;
  if (schema["x-widget"] === "inputs" || schema["x-widget"] === "variables") return InputsField;
  if (schema.anyOf) return EitherField;
  if (schema.enum || schema["x-choices"]) return ChoiceField;
  switch ([schema.type].flat()[0]) {
    case "string":
      return schema["x-kinds"] ? RefField : schema["x-widget"] === "credential" ? CredentialField : TextField;
    case "number":
    case "integer":
      return NumberField;
    case "boolean":
      return FlagField;
    case "array":
      return schema.items?.enum ? SeveralField : ListField;
    case "object":
      return schema.properties ? ObjectField : MapField;
    default:
      return AnyField;
  }
}

/** The field at a path of the form, as its schema calls for. */
export function FormField({ path, ...given }: { path: Path } & Partial<WidgetProps>) {
  const form = useForm();
  const schema = given.schema ?? schemaAt(form.schema, form.value, path);
  const Widget = widgetFor(schema);
  // Bound to the path, a widget's own state never passes to another field.
  const key = `${form.id}/${path.join("/")}`;
  return (
    <fieldset disabled={form.readOnly} role="presentation" {...marked(path)}>
      <Widget key={key} path={path} label={labelOf(schema, path.at(-1))} hint={schema.description} {...given} schema={schema} />
    </fieldset>
  );
}
