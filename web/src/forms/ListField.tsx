import { ArrowUp, Plus, X } from "lucide-react";
import { cn } from "@/lib/cn";
import { asList, isObject, moved } from "@/lib/json";
import { Button, IconButton } from "@/ui/Button";
import { Group } from "./Fields";
import { useValue, type WidgetProps } from "./Form";
import { FormField } from "./FormField";
import { blank } from "./schema";

export function ListField({ schema, required, ...group }: WidgetProps) {
  const [value, set] = useValue(group.path);
  const items = asList(value);
  const each = schema.items ?? {};
  const add = (
    <Button
      small
      icon={Plus}
      aria-label={`Add to ${group.label}`}
      disabled={items.length === schema.maxItems}
      onClick={() => set([...items, blank(each)])}
    >
      Add
    </Button>
  );
  const remove = (i: number) => set(items.length > 1 || required ? items.toSpliced(i, 1) : undefined);
  return (
    <Group {...group} action={add}>
      {items.map((item, i) => (
        <div key={i} className={cn("flex items-start gap-1", isObject(item) && "rounded-lg border p-3 pr-1")}>
          <div className="min-w-0 flex-1">
            <FormField path={[...group.path, i]} schema={each} label={`${group.label} ${i + 1}`} hint={undefined} bare required />
          </div>
          {items.length > 1 && (
            <IconButton
              icon={ArrowUp}
              label={`Move ${group.label} ${i + 1} up`}
              disabled={i === 0}
              onClick={() => set(moved(items, i, i - 1))}
            />
          )}
          <IconButton icon={X} label={`Remove ${group.label} ${i + 1}`} onClick={() => remove(i)} />
        </div>
      ))}
    </Group>
  );
}
