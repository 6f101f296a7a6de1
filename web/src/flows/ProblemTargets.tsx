import { useDraft } from "@/definition/useDraft";
import { marked } from "@/forms/Form";
import { ownerOf } from "./graph";
import { useActions } from "./useFlow";

/** A list of problems focuses the field of the one that is chosen. These stand in for the fields that the panel is not showing. */
export function ProblemTargets() {
  const { value, problems } = useDraft();
  const { select } = useActions();
  return problems.map(({ path }, i) => {
    const owner = ownerOf(value, path ?? []);
    const show = () => select(owner ? [owner] : [], "settings");
    return (
      <span key={i} className="sr-only" {...marked(path?.slice(0, 2) ?? [])}>
        <button type="button" tabIndex={-1} aria-label={`Settings of ${owner ?? "the flow"}`} onFocus={show} />
      </span>
    );
  });
}
