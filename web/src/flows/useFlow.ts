import { createContext, use } from "react";
import type { Trace } from "@/api/trace";
import type { Spot } from "./edits";
import type { Link } from "./graph";
import type { Progress } from "./progress";

export type View = "settings" | "test";

/** What can be done to the canvas. These never change, so a node that uses them is not drawn again. */
export type Actions = {
  /** Selects nodes and links by id, and shows them in the panel. */
  select: (ids: string[], view?: View) => void;
  /** Opens the palette. */
  add: (spot: Spot) => void;
  remove: (ids: string[]) => void;
  duplicate: (ids: string[]) => void;
  /** Lights a run's path. */
  watch: (run: string | undefined) => void;
};

/** What the canvas and its panel both show. */
export type Shown = { links: Link[]; selected: string[]; trace: Trace; progress: Progress };

export const ActionsContext = createContext<Actions | undefined>(undefined);
export const ShownContext = createContext<Shown | undefined>(undefined);

function inWorkspace<T>(value: T | undefined) {
  if (!value) throw new Error("this needs a Workspace around it");
  return value;
}

export const useActions = () => inWorkspace(use(ActionsContext));
export const useShown = () => inWorkspace(use(ShownContext));
