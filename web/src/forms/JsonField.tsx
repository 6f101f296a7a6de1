import type { ReactNode } from "react";
import { parseJson } from "@/lib/json";
import { useStored } from "@/lib/stored";
import { CodeEditor } from "@/ui/CodeEditor";
import { Notes } from "@/ui/Field";
import { Group } from "./Fields";
import { useForm, useValue, type WidgetProps } from "./Form";

/** An entry of a list or a map stays while its text is empty. */
const read = (text: string, entry?: boolean) => (text.trim() === "" && !entry ? undefined : parseJson(text));

function syntaxError(text: string, entry?: boolean) {
  try {
    return void read(text, entry);
  } catch (error) {
    return `This is not JSON yet, so it is not in use: ${(error as Error).message}`;
  }
}

/** Any value, as JSON. */
export function JsonField({ schema: _, required, ...group }: WidgetProps & { action?: ReactNode }) {
  const [value, set] = useValue(group.path);
  const entry = required && group.bare;
  // What was typed stands for as long as the value is the one that it left.
  const [typed, setTyped] = useStored<{ text: string; left: string }>(`json/${useForm().id}/${group.path.join("/")}`);
  const current = JSON.stringify(value, null, 2) ?? "";
  const text = typed?.left === current ? typed.text : current;
  const change = (next: string) => {
    const parsed = syntaxError(next, entry) ? value : read(next);
    setTyped({ text: next, left: JSON.stringify(parsed, null, 2) ?? "" });
    set(parsed);
  };
  return (
    <Group {...group} deep>
      <CodeEditor
        label={`${group.label} as JSON`}
        language="json"
        value={text}
        onChange={useForm().readOnly ? undefined : change}
        className="max-h-96"
      />
      <Notes error={syntaxError(text, entry)} />
    </Group>
  );
}
