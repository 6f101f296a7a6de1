import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/lib/cn";
import { asObject, isObject, renameKey } from "@/lib/json";
import { freeName } from "@/lib/names";
import { Button, IconButton } from "@/ui/Button";
import { NameInput } from "@/ui/NameInput";
import { Group } from "./Fields";
import { useForm, useValue, type WidgetProps } from "./Form";
import { FormField } from "./FormField";
import { asSchema, blank } from "./schema";

/** Says why a name cannot be added to an object, if it cannot. */
export const checkKey = (taken: string[]) => (name: string) =>
  name === ""
    ? "Give it a name."
    : taken.includes(name)
      ? "That name is taken."
      : /^\d+$/.test(name)
        ? "A name needs a letter."
        : undefined;

/** Values by name, such as headers. */
export function MapField({ schema, required, action, ...group }: WidgetProps & { action?: ReactNode }) {
  const form = useForm();
  const [value, set] = useValue(group.path);
  const entries = asObject(value);
  const keys = Object.keys(entries);
  const each = asSchema(schema.additionalProperties);
  const remove = (key: string) => (keys.length > 1 || required || group.bare ? form.set([...group.path, key], undefined) : set(undefined));
  const actions = (
    <div className="flex shrink-0 items-center gap-1">
      <Button
        small
        icon={Plus}
        aria-label={`Add to ${group.label}`}
        onClick={() => set({ ...entries, [freeName("name", keys)]: blank(each) })}
      >
        Add
      </Button>
      {action}
    </div>
  );
  return (
    <Group {...group} action={actions}>
      {keys.map((key, i) => (
        <div key={i} className={cn("@container", isObject(entries[key]) && "rounded-lg border p-2")}>
          <div className="grid grid-cols-[1fr_auto] items-start gap-1 @md:grid-cols-[1fr_2.5fr_auto]">
            <NameInput
              bare
              label={`Name of ${group.label} ${i + 1}`}
              value={key}
              check={checkKey(keys)}
              onRename={(name) => set(renameKey(entries, key, name))}
            />
            <IconButton icon={X} label={`Remove ${key}`} onClick={() => remove(key)} className="@md:order-last" />
            <div className={cn("col-span-full min-w-0", isObject(entries[key]) ? "order-last" : "pb-2 @md:col-span-1 @md:pb-0")}>
              <FormField path={[...group.path, key]} schema={each} label={`Value of ${key}`} hint={undefined} bare required />
            </div>
          </div>
        </div>
      ))}
    </Group>
  );
}
