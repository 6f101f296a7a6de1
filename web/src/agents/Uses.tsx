import { Link } from "@tanstack/react-router";
import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { usePublished } from "@/api/queries";
import { kindOf } from "@/definition/kinds";
import { Reference, usedName } from "@/definition/Reference";
import { useDraft } from "@/definition/useDraft";
import { Form, marked, useForm, useProblems, useValue } from "@/forms/Form";
import { schemaAt } from "@/forms/schema";
import { asList, asObject, isObject, type Json, type Path, startsWith } from "@/lib/json";
import { formatRef, parseRef, type Ref } from "@/lib/names";
import { Button, IconButton } from "@/ui/Button";
import { Notes } from "@/ui/Field";
import { Menu, MenuItem, MenuLabel } from "@/ui/Menu";

type Props = {
  /** Of a list whose entries are each a name, or {use: name} with settings. */
  path: Path;
  /** What may be named, the default first. */
  kinds: [string, ...string[]];
};

export function AddUse({ path, kinds, label }: Props & { label: string }) {
  const { draft } = useDraft();
  const [value, set] = useValue(path);
  const same = (a: Ref, b: Ref) => a.kind === b.kind && a.name === b.name;
  const used = [draft, ...asList(value).map((entry) => parseRef(usedName(entry), kinds[0]))];
  const free = usePublished(...kinds).filter((def) => !used.some((ref) => same(ref, def)));
  if (useForm().readOnly) return null;
  const trigger = (
    <Button small icon={Plus}>
      {label}
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {kinds.map((kind) => (
        <div key={kind}>
          {free.some((def) => def.kind === kind) && <MenuLabel>{kindOf(kind).many}</MenuLabel>}
          {free.map(
            ({ name, description, ...def }) =>
              def.kind === kind && (
                <MenuItem
                  key={name}
                  icon={kindOf(kind).icon}
                  about={description}
                  onSelect={() => set([...asList(value), formatRef({ kind, name }, kinds[0])])}
                >
                  {name}
                </MenuItem>
              ),
          )}
        </div>
      ))}
      {free.length === 0 && (
        <MenuItem disabled onSelect={() => {}}>
          Nothing more is published.
        </MenuItem>
      )}
    </Menu>
  );
}

type ListProps = Props & { children: (ref: Ref) => ReactNode };

/** The entries, each with its version and, from children, the fields of its settings. */
export function Uses({ path, kinds, children }: ListProps) {
  const [value, set] = useValue(path);
  const entries = asList(value);
  const problems = useProblems(path, false);
  const { one, many, list } = kindOf(kinds[0]);
  const nonePublished = usePublished(kinds[0]).length === 0;
  const { readOnly } = useForm();
  return (
    <div className="space-y-2 empty:hidden" {...marked(path)}>
      {entries.map((entry, i) => (
        <Use
          key={`${i}/${parseRef(usedName(entry)).name}`}
          path={[...path, i]}
          kinds={kinds}
          onRemove={() => set(entries.length > 1 ? entries.toSpliced(i, 1) : undefined)}
        >
          {children}
        </Use>
      ))}
      {entries.length === 0 && nonePublished && !readOnly && (
        <p className="text-muted">
          Make a {one} in{" "}
          <Link to={list} className="link">
            {many}
          </Link>{" "}
          first, and then add it here.
        </p>
      )}
      {(problems.error || problems.warning) && <Notes {...problems} />}
    </div>
  );
}

function Use({ path, kinds, onRemove, children }: ListProps & { onRemove: () => void }) {
  const form = useForm();
  const [entry, set] = useValue(path);
  const ref = parseRef(usedName(entry), kinds[0]);
  const Icon = kindOf(ref.kind).icon;
  // Its settings are edited in the long form, and it is written in the short one while it has none.
  const long = isObject(entry) ? entry : { use: entry };
  const write = (next: Json | undefined) => set(Object.keys(asObject(next)).length > 1 ? next : usedName(next));
  const own = form.problems.filter((p) => p.path && startsWith(p.path, path)).map((p) => ({ ...p, path: p.path?.slice(path.length) }));
  const general = own.filter((p) => !p.path?.length || p.path[0] === "use");
  const say = (warning: boolean) =>
    general
      .filter((p) => !!p.warning === warning)
      .map((p) => p.message)
      .join("\n");
  return (
    <fieldset aria-label={ref.name} disabled={form.readOnly} className="space-y-2 rounded-lg border p-3" {...marked(path)}>
      <div className="flex items-center gap-2">
        <Icon size={16} className="shrink-0 text-accent" />
        <h3 className="min-w-0 flex-1 truncate font-medium">{ref.name}</h3>
        <IconButton small icon={X} label={`Remove ${ref.name}`} onClick={onRemove} />
      </div>
      <Notes error={say(false)} warning={say(true)} />
      <Reference to={ref} onPin={(version) => write({ ...long, use: formatRef({ ...ref, version }, kinds[0]) })} />
      <Form
        id={`${form.id}/${path.join("/")}`}
        schema={schemaAt(form.schema, form.value, path).anyOf?.at(-1) ?? {}}
        value={long}
        problems={own}
        readOnly={form.readOnly}
        onChange={write}
      >
        {children(ref)}
      </Form>
    </fieldset>
  );
}
