import { Plus, X } from "lucide-react";
import { createContext, use, useState } from "react";
import { asList, asObject, asText, isObject, type Json, type JsonObject, type Path, renameKey } from "@/lib/json";
import { freeName, namePattern, nameRule } from "@/lib/names";
import { Button, IconButton } from "@/ui/Button";
import { Field, Notes } from "@/ui/Field";
import { Fold } from "@/ui/Fold";
import { Checkbox, Input, Select } from "@/ui/Input";
import { NameInput } from "@/ui/NameInput";
import { inset } from "./Fields";
import { marked, useForm, useProblems, useValue } from "./Form";
import { FormField } from "./FormField";
import { Insertables } from "./Insert";
import { checkKey } from "./MapField";
import type { Schema } from "./schema";
import { reshape, type Shape, shapeOf, shapes } from "./shapes";

/** Told when one of the inputs or variables at a path is renamed, so that its uses can follow. */
export const OnRename = createContext<(path: Path, from: string, to: string) => void>(() => {});

type Props = {
  path: Path;
  noun: string;
  /** The fields stand by name at the path, and say "optional", where a schema has "properties" and "required". */
  inputs?: boolean;
  outermost?: boolean;
};

const noValues = () => [];

/** The named fields of an object's schema. */
export function Properties({ path, noun, inputs, outermost }: Props) {
  const [value, set] = useValue(path);
  const renamed = use(OnRename);
  const fields = asObject(inputs ? value : asObject(value).properties);
  const required = asList(asObject(value).required);
  const names = Object.keys(fields);

  const write = (next: JsonObject, needed: Json[]) => {
    if (outermost && Object.keys(next).length === 0) set(undefined);
    else set(inputs ? next : { type: "object", ...asObject(value), properties: next, required: needed.length > 0 ? needed : undefined });
  };
  const others = (name: string) => required.filter((other) => other !== name);
  const add = () => {
    const name = freeName(noun, names);
    write({ ...fields, [name]: shapes.Text }, [...required, name]);
  };
  const rename = (from: string, to: string) => {
    write(
      renameKey(fields, from, to),
      required.map((name) => (name === from ? to : name)),
    );
    if (inputs) renamed(path, from, to);
  };
  const require = (name: string, on: boolean) =>
    inputs
      ? write({ ...fields, [name]: { ...asObject(fields[name]), optional: on ? undefined : true } }, [])
      : write(fields, on ? [...others(name), name] : others(name));
  const remove = (name: string) => write(Object.fromEntries(Object.entries(fields).filter(([other]) => other !== name)), others(name));
  const check = (name: string) => checkKey(names)(name) ?? (inputs && !namePattern.test(name) ? nameRule : undefined);

  return (
    <Insertables value={noValues}>
      {names.map((name, i) => {
        const at = inputs ? [...path, name] : [...path, "properties", name];
        const field = asObject(fields[name]);
        return (
          <fieldset key={i} aria-label={`${noun} ${i + 1}`} className="@container space-y-2 rounded-lg border p-2.5" {...marked(at)}>
            <div className="flex flex-wrap items-start gap-2">
              <NameInput bare label="Name" className="min-w-28 flex-1" value={name} check={check} onRename={(to) => rename(name, to)} />
              {inputs && !isObject(fields[name]) ? (
                <ShortVariable key={name} path={at} />
              ) : (
                <>
                  <ShapeSelect path={at} label="Type" inputs={inputs} />
                  <Checkbox
                    label="Required"
                    className="mt-2"
                    disabled={inputs && field.default !== undefined}
                    checked={inputs ? !field.optional && field.default === undefined : required.includes(name)}
                    onChange={(on) => require(name, on)}
                  />
                </>
              )}
              <IconButton icon={X} label={`Remove ${name}`} onClick={() => remove(name)} />
            </div>
            {isObject(fields[name]) && <Detail path={at} inputs={inputs} />}
          </fieldset>
        );
      })}
      <Button small icon={Plus} onClick={add}>
        Add {noun}
      </Button>
    </Insertables>
  );
}

/** A variable that is written as just its default. */
const ShortVariable = ({ path }: { path: Path }) => {
  const [value] = useValue(path);
  const type = JSON.isRawJSON(value) ? "number" : typeof value;
  const [schema] = useState<Schema>({ type }); // a number stays one while it is retyped
  return (
    <div className="min-w-32 flex-[2]">
      <FormField path={path} schema={schema} label="Default" bare required />
    </div>
  );
};

function ShapeSelect({ path, label, inputs }: { path: Path; label: string; inputs?: boolean }) {
  const [field, set] = useValue(path);
  const shape = shapeOf(asObject(field));
  return (
    <Select aria-label={label} className="w-36" value={shape ?? ""} onChange={({ target }) => set(reshape(field, target.value as Shape))}>
      {!shape && <option value="">{field === undefined ? "Anything" : "See JSON"}</option>}
      {Object.keys(shapes).map((name) => (inputs || name !== "Long text") && <option key={name}>{name}</option>)}
    </Select>
  );
}

/** What a choice, a list or a group holds. */
function Contents({ path }: { path: Path }) {
  const shape = shapeOf(asObject(useValue(path)[0]));
  if (shape === "Choice")
    return <FormField path={[...path, "enum"]} schema={{ type: "array", items: { type: "string" } }} label="Choices" required />;
  if (shape !== "List" && shape !== "Group") return null;
  return (
    <div className={`${inset} space-y-2`}>
      {shape === "Group" ? (
        <Properties path={path} noun="field" />
      ) : (
        <>
          <div className="flex items-center gap-2 text-muted">
            Each item is <ShapeSelect path={[...path, "items"]} label="Type of each item" />
          </div>
          <Contents path={[...path, "items"]} />
        </>
      )}
    </div>
  );
}

const defaults: Partial<Record<Shape, string>> = {
  Number: "number",
  "Whole number": "integer",
  "Yes or no": "boolean",
  List: "array",
  Group: "object",
};

function Detail({ path, inputs }: { path: Path; inputs?: boolean }) {
  const form = useForm();
  const field = asObject(useValue(path)[0]);
  const shape = shapeOf(field);
  const extra = (key: string, schema: Schema) => <FormField path={[...path, key]} schema={schema} />;
  return (
    <>
      <Field bare label="Description">
        <Input
          placeholder="What it is, for the model"
          value={asText(field.description)}
          onChange={({ target }) => form.set([...path, "description"], target.value || undefined)}
        />
      </Field>
      <Contents path={path} />
      {inputs && (
        <Fold title="Label, default and binding" open={["label", "default", "bind", "hidden"].some((key) => key in field)}>
          {extra("label", { type: "string", description: "For people, on the form." })}
          {extra("default", { type: shape && (defaults[shape] ?? "string") })}
          {extra("bind", {
            type: "string",
            description: "user, variables.NAME or metadata.NAME. The model then neither sees nor sets it.",
          })}
          {extra("hidden", { type: "boolean", description: "Keeps its value out of approvals and traces." })}
        </Fold>
      )}
      <Notes {...useProblems(path)} />
    </>
  );
}
