import { useState } from "react";
import { api } from "@/api/client";
import type { Step } from "@/api/types";
import { asObject, parseJson } from "@/lib/json";
import { randomId } from "@/lib/names";
import { ActionDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Select, Textarea } from "@/ui/Input";

/** What a flow's wait nodes have begun to wait for, and have not had. */
export function awaitedBy(steps: Step[]) {
  const open = new Map<string, { event?: string; until?: string }>();
  for (const { kind, path, status, output } of steps) {
    if (kind === "wait" && status === "done") open.set(path.replace(/\/begin$/, ""), asObject(output));
    else if (kind === "event" || kind === "node") open.delete(kind === "node" ? path : path.replace(/\/over$/, ""));
  }
  return [...open.values()];
}

function read(text: string): { data?: unknown; error?: string } {
  try {
    return { data: text.trim() ? parseJson(text) : undefined };
  } catch (error) {
    return /^\s*[[{"]/.test(text) ? { error: `This is not JSON yet: ${(error as Error).message}` } : { data: text };
  }
}

type Props = { run: string; names: string[]; onSent: () => unknown; onClose: () => void };

export function SendEvent({ run, names, onSent, onClose }: Props) {
  const [name, setName] = useState(names[0] ?? "");
  const [text, setText] = useState("");
  const [key] = useState(randomId);
  const { data, error } = read(text);
  const send = () =>
    api.post("/runs/{id}/events", { params: { path: { id: run }, header: { "Idempotency-Key": key } }, body: { name, data } }).then(onSent);
  return (
    <ActionDialog title="Send an event" action="Send" disabled={!!error} onSubmit={send} onClose={onClose}>
      <Field label="Event">
        <Select value={name} onChange={(event) => setName(event.target.value)}>
          {names.map((one) => (
            <option key={one}>{one}</option>
          ))}
        </Select>
      </Field>
      <Field label="Data" hint="Text or JSON. It becomes the output of the node that waits." error={error}>
        <Textarea className="font-mono" value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
    </ActionDialog>
  );
}
