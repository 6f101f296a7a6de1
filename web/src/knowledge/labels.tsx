import { Field } from "@/ui/Field";
import { Textarea } from "@/ui/Input";

/** Tags and readers as they are typed, one on each line. Either may hold commas and spaces. */
export type Labels = { tags: string; acl: string };

export const lines = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

export function LabelFields({ labels, onChange }: { labels: Labels; onChange: (labels: Labels) => void }) {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Field label="Tags" hint="One on each line. Searches can filter by them.">
        <Textarea className="min-h-9" value={labels.tags} onChange={({ target }) => onChange({ ...labels, tags: target.value })} />
      </Field>
      <Field label="Who may read" hint="End users and groups, one on each line. With none, everyone may.">
        <Textarea className="min-h-9" value={labels.acl} onChange={({ target }) => onChange({ ...labels, acl: target.value })} />
      </Field>
    </div>
  );
}
