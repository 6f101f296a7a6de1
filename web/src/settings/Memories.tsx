import { Plus } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { refresh } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { ActionDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Textarea } from "@/ui/Input";
import { Section } from "@/ui/Page";
import { Time } from "@/ui/Time";
import { Confirm } from "./Confirm";

type Memory = Schemas["Memory"];

function MemoryDialog({
  user,
  memory: { id, outside, ...memory },
  onClose,
}: {
  user: string;
  memory: Partial<Memory>;
  onClose: () => void;
}) {
  const [text, setText] = useState(memory.text ?? "");
  const save = async () => {
    if (id) await api.put("/end-users/{user}/memories/{id}", { params: { path: { user, id } }, body: { text } });
    else await api.post("/end-users/{user}/memories", { params: { path: { user } }, body: { text } });
    await refresh("end-users");
  };
  return (
    <ActionDialog title={id ? "Correct this memory" : "New memory"} action="Save memory" onSubmit={save} onClose={onClose}>
      <Field label="Text" hint={outside && "By saving it you vouch for it, and it no longer counts as outside content."}>
        <Textarea required value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
    </ActionDialog>
  );
}

export function Memories({ user, memories }: { user: string; memories: Memory[] }) {
  const [editing, setEditing] = useState<Partial<Memory>>();
  const remove = (id: string) =>
    api.delete("/end-users/{user}/memories/{id}", { params: { path: { user, id } } }).then(() => refresh("end-users"));
  const add = (
    <Button small icon={Plus} onClick={() => setEditing({})}>
      Add memory
    </Button>
  );
  return (
    <Section
      title="Memories"
      about={memories.length > 0 ? undefined : "None yet. Agents with memory save them, or you can add one."}
      action={add}
    >
      {memories.map((memory) => (
        <div key={memory.id} className="flex items-start gap-1 border-t pt-3">
          <div className="min-w-0 flex-1 space-y-1">
            <p className="whitespace-pre-wrap wrap-anywhere">{memory.text}</p>
            <div className="flex flex-wrap items-center gap-2 text-muted text-xs">
              <Time at={memory.updated} />
              {memory.outside && <Badge tone="warn">From outside content</Badge>}
            </div>
          </div>
          <Button small look="quiet" onClick={() => setEditing(memory)}>
            Correct
          </Button>
          <Confirm action="Delete" what="this memory" onConfirm={() => remove(memory.id)}>
            {memory.text}
          </Confirm>
        </div>
      ))}
      {editing && <MemoryDialog user={user} memory={editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}
