import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { refresh } from "@/api/queries";
import { humanise } from "@/lib/format";
import { store } from "@/lib/stored";

export const useTemplates = (kind?: string) =>
  useQuery({ queryKey: ["templates"], queryFn: () => api.get("/templates"), staleTime: "static" }).data?.items.filter(
    (t) => !kind || t.kind === kind,
  ) ?? [];

/** Publishes a template under a name, with whatever it needs that the project lacks. */
export async function applyTemplate(template: string, name: string) {
  const made = await api.post("/templates/{template}", { params: { path: { template } }, body: { name } });
  store(`template/${made.kind}/${made.name}`, template); // so that the test chat can offer its first message
  await refresh("definitions");
  return made;
}

type Option = { name: string; about?: string };

/** Cards, of which one is chosen. */
export function Cards({
  label,
  options,
  value,
  onChange,
}: {
  label: string;
  options: Option[];
  value: string;
  onChange: (name: string) => void;
}) {
  return (
    <fieldset className="space-y-1">
      <legend className="font-medium">{label}</legend>
      <div className="grid gap-2 sm:grid-cols-2">
        {options.map(({ name, about }) => (
          <label
            key={name}
            className="flex cursor-pointer items-start gap-2.5 rounded-lg border p-3 hover:border-edge has-checked:border-accent has-checked:bg-accent-soft"
          >
            <input type="radio" name={label} className="mt-1 accent-accent" checked={name === value} onChange={() => onChange(name)} />
            <span>
              <span className="block font-medium">{humanise(name)}</span>
              <span className="block text-muted text-xs first-letter:uppercase">{about}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
