import { Braces } from "lucide-react";
import { createContext, useRef } from "react";
import type { Path } from "@/lib/json";
import { member } from "@/lib/rename";
import { Button, IconButton } from "@/ui/Button";
import { Menu, MenuItem, MenuLabel } from "@/ui/Menu";

/** A value that a template or a condition can read, such as ["steps", "get", "body", "status"]. */
export type Insertable = { group: string; path: string[]; about?: string };

/** Says what the text at a path of the form can read. Where it gives nothing, there is no button. */
export const Insertables = createContext<(path: Path) => Insertable[]>(() => []);

/** What every template can read. */
export const fromRequest: Insertable[] = [
  { group: "The run", path: ["user"], about: "The end user's id" },
  { group: "The run", path: ["now"], about: "When the run started" },
];

type Props = { values: Insertable[]; condition?: boolean; compact?: boolean; onInsert: (text: string) => void };

export function InsertValue({ values, condition, compact, onInsert }: Props) {
  const chosen = useRef<string>(undefined);
  const trigger = compact ? (
    <IconButton icon={Braces} label="Insert value" />
  ) : (
    <Button small look="quiet" icon={Braces} className="h-6">
      Insert value
    </Button>
  );
  // The text goes in once the menu has let go of the focus, so that typing can carry on after it.
  const closed = (event: Event) => {
    if (chosen.current === undefined) return;
    event.preventDefault();
    onInsert(chosen.current);
    chosen.current = undefined;
  };
  const choose = ([root, ...rest]: string[]) => {
    chosen.current = condition ? root + rest.map(member).join("") : `{{${[root, ...rest].join(".")}}}`;
  };
  return (
    <Menu trigger={trigger} onClosed={closed}>
      {[...Map.groupBy(values, (value) => value.group)].map(([group, members]) => (
        <div key={group}>
          <MenuLabel>{group}</MenuLabel>
          {members.map(({ path, about }) => (
            <MenuItem key={path.join(".")} about={about} onSelect={() => choose(path)}>
              <span className="font-mono text-xs">{path.join(".")}</span>
            </MenuItem>
          ))}
        </div>
      ))}
    </Menu>
  );
}
