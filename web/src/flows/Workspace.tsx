import { ReactFlowProvider } from "@xyflow/react";
import { useMemo, useRef, useState } from "react";
import { useTrace } from "@/api/trace";
import { useDraft } from "@/definition/useDraft";
import type { JsonObject } from "@/lib/json";
import { useStored } from "@/lib/stored";
import { Canvas } from "./Canvas";
import { excerpt, paste, remove, type Spot } from "./edits";
import { linksOf, namesOf } from "./graph";
import { Palette } from "./Palette";
import { Panel } from "./Panel";
import { ProblemTargets } from "./ProblemTargets";
import { progressOf } from "./progress";
import { useClipboard } from "./useClipboard";
import { type Actions, ActionsContext, ShownContext, type View } from "./useFlow";

/** The canvas, with a panel for what is selected on it. */
export function Workspace() {
  const { draft, value } = useDraft();
  const [chosen, setChosen] = useState<string[]>([]);
  const [view, setView] = useState<View>("settings");
  const [spot, setSpot] = useState<Spot>();
  const panel = useRef<HTMLElement>(null);
  const toPanel = () => panel.current?.focus();
  const [run, watch] = useStored<string>(`run/${draft.key}`);
  const trace = useTrace(run);
  const progress = useMemo(() => progressOf(trace, draft.name), [trace, draft]);

  const actions = useMemo(() => {
    const select = (ids: string[], next?: View) => {
      setChosen(ids);
      if (next) setView(next);
    };
    const insert = (copied: JsonObject) => {
      const before = namesOf(draft.state.value);
      draft.update((flow) => paste(flow, copied));
      select(
        namesOf(draft.state.value).filter((name) => !before.includes(name)),
        "settings",
      );
    };
    return {
      select,
      insert,
      watch,
      add: setSpot,
      duplicate: (ids) => insert(excerpt(draft.state.value, ids)),
      remove(ids) {
        draft.update((flow) => remove(flow, ids));
        select([]);
      },
    } satisfies Actions & { insert: unknown };
  }, [draft, watch]);

  const shown = useMemo(() => {
    const links = linksOf(value);
    const ids = new Set([...namesOf(value), ...links.map(({ id }) => id)]); // an undo may have taken some away
    return { links, selected: chosen.filter((id) => ids.has(id)), trace, progress };
  }, [value, chosen, trace, progress]);
  useClipboard(shown.selected, actions.insert, actions.remove);

  return (
    <ActionsContext value={actions}>
      <ShownContext value={shown}>
        <div className="flex h-full max-md:flex-col">
          <ReactFlowProvider>
            <Canvas onSelect={setChosen} onOpen={toPanel} />
          </ReactFlowProvider>
          <Panel ref={panel} view={view} />
        </div>
        <ProblemTargets />
        {spot && (
          <Palette spot={spot} onClose={() => setSpot(undefined)} onClosed={() => document.activeElement === document.body && toPanel()} />
        )}
      </ShownContext>
    </ActionsContext>
  );
}
