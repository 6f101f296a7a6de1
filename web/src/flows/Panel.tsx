import { Copy, Trash2, X } from "lucide-react";
import { type KeyboardEvent, type Ref, useState } from "react";
import { useDraft } from "@/definition/useDraft";
import { Fields } from "@/forms/Fields";
import { useForm } from "@/forms/Form";
import { OnRename } from "@/forms/Properties";
import { Button, IconButton } from "@/ui/Button";
import { Choice } from "@/ui/Choice";
import { EdgeSettings } from "./EdgeSettings";
import { followInput } from "./edits";
import { FlowTest } from "./FlowTest";
import { isBuiltIn, namesOf } from "./graph";
import { NextNodes } from "./NextNodes";
import { NodeSettings } from "./NodeSettings";
import { NodeTest } from "./NodeTest";
import { TriggerSettings } from "./TriggerSettings";
import { useActions, useShown, type View } from "./useFlow";
import { WithValues } from "./values";

const views = [
  ["settings", "Settings"],
  ["test", "Test"],
] as const;

/** The settings or the test of what is selected, or else of the whole flow. */
export function Panel({ view, ref }: { view: View; ref: Ref<HTMLElement> }) {
  const { draft, value } = useDraft();
  const { readOnly } = useForm();
  const { selected, links } = useShown();
  const { select, remove, duplicate } = useActions();
  const [files, setFiles] = useState<File[]>([]);
  const id = selected.length === 1 ? selected[0] : undefined;
  const link = links.find((one) => one.id === id);
  const node = id && !link && !isBuiltIn(id) ? id : undefined;
  const names = namesOf(value);
  const own = selected.filter((one) => !isBuiltIn(one));
  const testable = selected.length === 0 || node !== undefined;
  const testing = testable && view === "test";

  const content = () => {
    if (node) return testing ? <NodeTest key={node} name={node} files={files} onFiles={setFiles} /> : <NodeSettings name={node} />;
    if (link) return <EdgeSettings link={link} />;
    if (id === "end") return <Fields only={["output"]} />;
    if (id === "start") return [<TriggerSettings key="trigger" />, <NextNodes key="next" name={id} />];
    if (selected.length > 0) return <p className="text-muted">Drag them together, or copy them and paste them into any flow.</p>;
    return <FlowSettings />;
  };
  const title = link ? `${link.from} → ${link.to}` : (id ?? (selected.length > 0 ? `${selected.length} selected` : "The flow"));
  const flowTest = testing && !node;
  const leave = ({ key, target, currentTarget }: KeyboardEvent) => {
    if (key !== "Escape" || !currentTarget.contains(target as Node)) return; // a menu or a dialog has its own use for it
    document.querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(link?.from ?? id ?? "start")}"]`)?.focus();
  };
  return (
    <aside
      ref={ref}
      aria-label="Details"
      tabIndex={-1}
      onKeyDown={leave}
      className="flex min-h-0 shrink-0 flex-col bg-surface outline-none max-md:h-[55%] max-md:border-t md:w-[44%] md:max-w-md md:border-l"
    >
      <div className="flex h-12 shrink-0 items-center gap-1 border-b pr-2 pl-4">
        <h2 className="min-w-0 flex-1 truncate font-semibold">{title}</h2>
        {testable && <Choice label="View" value={view} options={views} onChange={(next) => select(selected, next)} className="mr-1" />}
        {!readOnly && own.some((one) => names.includes(one)) && (
          <IconButton small icon={Copy} label="Duplicate" onClick={() => duplicate(own)} />
        )}
        {!readOnly && own.length > 0 && <IconButton small icon={Trash2} label="Delete" onClick={() => remove(own)} />}
        {selected.length > 0 && <IconButton small icon={X} label="Back to the flow" onClick={() => select([])} />}
      </div>
      {flowTest ? (
        <FlowTest files={files} onFiles={setFiles} />
      ) : (
        // By its place and not its name, so that a node's form outlasts a rename.
        <div key={link?.id ?? names.indexOf(id ?? "")} className="relative min-h-0 flex-1 space-y-4 overflow-y-auto p-4">
          <WithValues node={link?.from ?? id} after={link !== undefined}>
            <OnRename value={(path, from, to) => draft.update((flow) => followInput(flow, path, from, to))}>{content()}</OnRename>
          </WithValues>
        </div>
      )}
    </aside>
  );
}

function FlowSettings() {
  const { select } = useActions();
  const { readOnly } = useForm();
  return (
    <>
      <Fields except={["kind", "name", "trigger", "nodes", "edges", "output"]} common={["description", "variables"]} />
      <Button onClick={() => select(["start"], "settings")}>{readOnly ? "See" : "Choose"} what starts it</Button>
      {!readOnly && (
        <ul className="list-disc space-y-1 border-t pt-4 pl-4 text-muted text-xs">
          <li>Select a node or an edge to set it up. A new node goes after what is selected.</li>
          <li>Drag from the dot under a node to connect it, or onto the empty canvas to add a branch.</li>
          <li>Hold Shift to select several. Copy, paste, undo and delete have their usual keys.</li>
          <li>Enter on a node goes to its settings, and Escape goes back.</li>
        </ul>
      )}
    </>
  );
}
