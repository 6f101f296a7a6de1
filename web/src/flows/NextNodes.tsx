import { ArrowRight, Plus, Spline, X } from "lucide-react";
import { useDraft } from "@/definition/useDraft";
import { useForm } from "@/forms/Form";
import { asText } from "@/lib/json";
import { Button, IconButton } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { connect, mayConnect, remove } from "./edits";
import { edgeId, edgesOf, handlesErrors, namesOf, nodeOf } from "./graph";
import { useActions, useShown } from "./useFlow";

/** A node's edges as a list, which needs no pointer. */
export function NextNodes({ name }: { name: string }) {
  const { draft, value } = useDraft();
  const { readOnly } = useForm();
  const { links } = useShown();
  const { select, add } = useActions();
  const own = edgesOf(value).flatMap((edge, i) => (edge.from === name ? [{ id: edgeId(i), to: asText(edge.to) }] : []));
  return (
    <section aria-label="Leads to" className="space-y-2 border-t pt-4">
      <h3 className="font-medium">Leads to</h3>
      {own.length === 0 && <p className="text-muted text-xs">Nothing yet. Connect it to the next node, or to end.</p>}
      {own.map(({ id, to }) => {
        const link = links.find((one) => one.id === id);
        return (
          <div key={id} className="flex gap-1">
            <Button
              icon={ArrowRight}
              disabled={!link}
              className="min-w-0 flex-1 justify-start border-line"
              onClick={() => select([id], "settings")}
            >
              {to} <span className="truncate font-normal text-muted text-xs">{link ? link.label : "There is no such node."}</span>
            </Button>
            {!readOnly && (
              <IconButton icon={X} label={`Disconnect from ${to}`} onClick={() => draft.update((flow) => remove(flow, [id]))} />
            )}
          </div>
        );
      })}
      {!readOnly && (
        <div className="flex flex-wrap gap-2">
          <Menu
            align="start"
            trigger={
              <Button small icon={Spline}>
                Connect to…
              </Button>
            }
          >
            <Targets from={name} />
          </Menu>
          <Button small icon={Plus} onClick={() => add({ from: name })}>
            Add a branch
          </Button>
          {name !== "start" && !handlesErrors(nodeOf(value, name)) && (
            <Button small icon={Plus} onClick={() => add({ rescues: name })}>
              Add an error route
            </Button>
          )}
        </div>
      )}
    </section>
  );
}

function Targets({ from }: { from: string }) {
  const { draft, value } = useDraft();
  return namesOf(value)
    .filter((to) => to !== from && to !== "start")
    .map((to) => (
      <MenuItem key={to} disabled={!mayConnect(value, from, to)} onSelect={() => draft.update((flow) => connect(flow, from, to))}>
        {to}
      </MenuItem>
    ));
}
