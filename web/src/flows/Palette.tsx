import { Popover } from "radix-ui";
import { useState } from "react";
import { useDraft } from "@/definition/useDraft";
import { asSchema, type Variant } from "@/forms/schema";
import { humanise } from "@/lib/format";
import { asText } from "@/lib/json";
import { freeName } from "@/lib/names";
import { Input } from "@/ui/Input";
import { addNode, type Spot, spotAfter } from "./edits";
import { edgesOf, namesOf } from "./graph";
import { iconOf, useTypes } from "./types";
import { useActions } from "./useFlow";

/** Asks for a type of node, and adds one at a spot. */
export function Palette({ spot, onClose, onClosed }: { spot: Spot; onClose: () => void; onClosed: () => void }) {
  const { draft, value } = useDraft();
  const { select } = useActions();
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  const found = useTypes()
    .nodes.filter(({ name, schema }) => `${name} ${schema.description}`.toLowerCase().includes(wanted))
    .sort((a, b) => Number(b.name.startsWith(wanted)) - Number(a.name.startsWith(wanted)));

  const add = ({ name: type, schema }: Variant) => {
    const name = freeName(type, namesOf(value));
    const choices = (schema.required ?? []).map((key) => [key, asSchema(schema.properties?.[key]).enum?.[0]]);
    draft.update((flow) => addNode(flow, name, { type, ...Object.fromEntries(choices.filter(([, first]) => first)) }, spot));
    if (type === "split") {
      const merge = freeName("merge", namesOf(value)); // a split needs one, and what is added next goes between the two
      draft.update((flow) => addNode(flow, merge, { type: "merge" }, spotAfter(flow, name)));
    }
    select([name], "settings");
    onClose();
  };
  const after = spot.from ?? asText(edgesOf(value)[spot.edge ?? -1]?.from);
  const title = `Add a node${spot.rescues ? ` for when ${spot.rescues} fails` : after && ` after ${after}`}`;
  // Not a modal dialog: opening one has the browser work out the style of every node again.
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor className="absolute top-14 left-3" />
      <Popover.Portal>
        <Popover.Content
          aria-label={title}
          align="start"
          avoidCollisions={false}
          onCloseAutoFocus={onClosed}
          className="card z-50 max-h-[calc(var(--radix-popover-content-available-height)-0.75rem)] w-[min(42rem,calc(100vw-1.5rem))] space-y-2 overflow-y-auto p-3 shadow-xl"
        >
          <h2 className="px-1 font-semibold">{title}</h2>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              if (found[0]) add(found[0]);
            }}
          >
            <Input aria-label="Search" placeholder="Search" value={search} onChange={({ target }) => setSearch(target.value)} />
          </form>
          <div className="grid sm:grid-cols-2">
            {found.map((variant) => {
              const Icon = iconOf(variant.name);
              return (
                <button
                  key={variant.name}
                  type="button"
                  className="flex gap-2.5 rounded-lg p-2 text-left hover:bg-subtle"
                  onClick={() => add(variant)}
                >
                  <span className="grid size-8 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent">
                    <Icon size={16} />
                  </span>
                  <span>
                    <span className="block font-medium">{humanise(variant.name)}</span>
                    <span className="block text-muted text-xs">{variant.schema.description}</span>
                  </span>
                </button>
              );
            })}
            {found.length === 0 && <p className="p-2 text-muted">No type of node matches. Try another word.</p>}
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
