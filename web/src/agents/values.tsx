import type { ReactNode } from "react";
import { useDraft } from "@/definition/useDraft";
import { fromRequest, type Insertable, Insertables } from "@/forms/Insert";
import { OnRename } from "@/forms/Properties";
import { asObject, type Path } from "@/lib/json";
import { renameUses } from "@/lib/rename";

/** Lets the instructions of an agent, or a prompt's text, insert its variables, and keeps them in step with a rename. */
export function WithVariables({ children }: { children: ReactNode }) {
  const { draft, value } = useDraft();
  const values: Insertable[] = [
    { group: "The run", path: ["input"], about: "The message" },
    ...fromRequest,
    ...Object.keys(asObject(value.variables)).map((name) => ({ group: "Variables", path: ["variables", name] })),
  ];
  const offered = (path: Path) => (["instructions", "text", "when"].includes(String(path.at(-1))) && path[0] !== "knowledge" ? values : []);
  return (
    <Insertables value={offered}>
      <OnRename value={(_, from, to) => draft.update((all) => renameUses(all, "variables", from, to))}>{children}</OnRename>
    </Insertables>
  );
}
