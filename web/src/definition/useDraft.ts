import { createContext, use, useSyncExternalStore } from "react";
import type { Problem } from "@/api/types";
import type { Draft } from "./draft";

export const DraftContext = createContext<Draft | undefined>(undefined);

/** The definition that the editor around this component has open. */
export function useDraft() {
  const draft = use(DraftContext);
  if (!draft) throw new Error("useDraft needs an Editor around it");
  return { draft, ...useSyncExternalStore(draft.subscribe, () => draft.state) };
}

/** The part of a run's request that tries what is in the editor: its text if that is not yet published. */
export function draftRequest({ kind, name, state }: Draft) {
  return { target: `${kind}/${name}`, source: state.changed ? state.source : undefined, test: true };
}

/** Whether any of a draft's problems is more than a warning. */
export const hasErrors = (problems: Problem[]) => problems.some((problem) => !problem.warning);

/** The same for an agent or a flow. A builder's run always records the details; anyone else tries what is published. */
export const testRequest = (draft: Draft, builds: boolean) => ({
  ...draftRequest(draft),
  ...(!builds && { source: undefined }),
  debug: builds,
});
