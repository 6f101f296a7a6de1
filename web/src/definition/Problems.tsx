import { useNavigate } from "@tanstack/react-router";
import { CircleAlert, TriangleAlert } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import type { Problem } from "@/api/types";
import { plural } from "@/lib/format";
import { Button } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { useDraft } from "./useDraft";

/** Asks whatever hides the field at a path, such as a folded step, to show it. */
export const revealing = "beadle:reveal";

function focusField(path: string[]) {
  for (let parts = path; parts.length > 0; parts = parts.slice(0, -1)) {
    const field = document.querySelector(`[data-path="${CSS.escape(parts.join("/"))}"]`);
    if (!field?.checkVisibility()) continue;
    field.scrollIntoView({ block: "center" });
    (field.querySelector<HTMLElement>("input, textarea, select") ?? field.querySelector("button"))?.focus({ preventScroll: true });
    return true;
  }
  return false;
}

/** Returns a function that goes to a problem's field, on this tab or the first, or else to the YAML. */
function useReveal() {
  const navigate = useNavigate();
  return async (problem: Problem) => {
    const path = problem.path ?? [];
    for (const tab of path.length > 0 ? ["here", undefined] : []) {
      if (tab !== "here") await navigate({ to: ".", search: {}, replace: true });
      await new Promise(requestAnimationFrame);
      // Twice, for a step within a repeat.
      for (const _ of [1, 2]) flushSync(() => dispatchEvent(new CustomEvent(revealing, { detail: path })));
      if (focusField(path)) return;
    }
    await navigate({ to: ".", search: { tab: "yaml" }, replace: true });
  };
}

const where = (problem: Problem) => problem.field ?? `Line ${problem.line}`;

/** A count of the things to fix, which opens their list. */
export function ProblemsMenu() {
  const { problems } = useDraft();
  const reveal = useReveal();
  const chosen = useRef<Problem>(undefined);
  if (problems.length === 0) return null;
  const errors = problems.filter((problem) => !problem.warning).length;
  const trigger = (
    <Button look="quiet" icon={errors ? CircleAlert : TriangleAlert} className={errors ? "text-bad" : "text-warn"}>
      {errors ? `${errors} to fix` : plural(problems.length, "warning")}
    </Button>
  );
  const closed = (event: Event) => {
    if (!chosen.current) return;
    event.preventDefault();
    void reveal(chosen.current);
    chosen.current = undefined;
  };
  const choose = (problem: Problem) => {
    chosen.current = problem;
  };
  return (
    <Menu trigger={trigger} onClosed={closed}>
      {problems.map((problem, i) => (
        <MenuItem key={i} icon={problem.warning ? TriangleAlert : CircleAlert} onSelect={() => choose(problem)}>
          <span className="font-mono text-muted text-xs">{where(problem)}</span>
          <div className="first-letter:uppercase">{problem.message}</div>
        </MenuItem>
      ))}
    </Menu>
  );
}

/** The same list, in place. */
export function ProblemList() {
  const { problems } = useDraft();
  const reveal = useReveal();
  return (
    <ul aria-label="Things to fix" className="space-y-1.5 empty:hidden">
      {problems.map((problem, i) => (
        <li key={i} className={problem.warning ? "text-warn" : "text-bad"}>
          <button type="button" className="text-left wrap-anywhere" onClick={() => reveal(problem)}>
            <span className="font-mono text-xs underline">{where(problem)}</span> {problem.message}
          </button>
        </li>
      ))}
    </ul>
  );
}
