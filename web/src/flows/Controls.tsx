import { useReactFlow } from "@xyflow/react";
import { Eraser, FlaskConical, Maximize, Network, Plus, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { useDraft } from "@/definition/useDraft";
import { useForm } from "@/forms/Form";
import { Button, IconButton } from "@/ui/Button";
import { spotAfter } from "./edits";
import { isArranged } from "./layout";
import { useActions, useShown } from "./useFlow";

/** The buttons that float over the canvas. */
export function Controls({ empty, onFrame }: { empty: boolean; onFrame: (whole?: boolean) => void }) {
  const { draft, value } = useDraft();
  const { readOnly } = useForm();
  const { selected, trace } = useShown();
  const { add, select, watch } = useActions();
  const { zoomIn, zoomOut } = useReactFlow();
  const addNext = () => add(spotAfter(value, selected.length === 1 ? selected[0] : undefined));

  // The new places are known only once the canvas has been drawn again.
  const [tidied, setTidied] = useState(0);
  const frame = useEffectEvent(() => onFrame());
  useEffect(() => void (tidied > 0 && frame()), [tidied]);
  const tidy = () => {
    draft.set(["layout"], undefined);
    setTidied(tidied + 1);
  };
  return (
    <>
      <div className="pointer-events-none absolute inset-x-3 top-3 z-10 flex gap-2 *:pointer-events-auto">
        {!readOnly && (
          <Button icon={Plus} onClick={addNext}>
            Add node
          </Button>
        )}
        {!readOnly && isArranged(value) && (
          <Button icon={Network} title="Lay the nodes out automatically" onClick={tidy}>
            <span className="max-sm:sr-only">Tidy up</span>
          </Button>
        )}
        <span className="flex-1 pointer-events-none!" />
        {trace.run && <IconButton look="plain" icon={Eraser} label="Clear the last test" onClick={() => watch(undefined)} />}
        <Button icon={FlaskConical} onClick={() => select([], "test")}>
          Test flow
        </Button>
      </div>
      <div className="card absolute bottom-3 left-3 z-10 flex rounded-lg p-0.5">
        <IconButton small icon={ZoomOut} label="Zoom out" onClick={() => zoomOut()} />
        <IconButton small icon={ZoomIn} label="Zoom in" onClick={() => zoomIn()} />
        <IconButton small icon={Maximize} label="Show all" onClick={() => onFrame(true)} />
      </div>
      {empty && !readOnly && (
        <div className="absolute inset-x-0 top-56 z-10 mx-auto w-72 space-y-3 text-center">
          <p className="text-muted max-md:hidden">Each node does one thing, and hands its output to the next.</p>
          <Button look="primary" icon={Plus} onClick={addNext}>
            Add the first node
          </Button>
        </div>
      )}
    </>
  );
}
