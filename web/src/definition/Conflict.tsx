import { applyPatch, structuredPatch } from "diff";
import { useState } from "react";
import { formatActor } from "@/lib/format";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Notice } from "@/ui/Notice";
import { toast } from "@/ui/toast";
import { Diff } from "./Diff";
import type { Conflict } from "./draft";
import { useDraft } from "./useDraft";
import { readYaml } from "./yaml";

/** Their text with my changes made to it, if no line was changed by both. */
function combine(mine: string, { ancestor, source }: Conflict) {
  try {
    const both = applyPatch(source, structuredPatch("", "", ancestor, mine, "", "", { context: 1 }));
    return both && readYaml(both) ? both : undefined;
  } catch {
    return undefined; // both added the same key
  }
}

/** Tells of someone else's change, and lets the editor choose what to do with it. */
export function ConflictNotice() {
  const { draft, conflict, stale, published, source } = useDraft();
  const [dismissed, setDismissed] = useState<Conflict>();
  if (!conflict && !stale) return null;
  const what = conflict?.author
    ? `${formatActor(conflict.author)} changed this draft too.`
    : `Version ${published?.version} was published after this draft began.`;
  const review = (
    <Button small onClick={() => (conflict ? setDismissed(undefined) : draft.review().catch(toast))}>
      Review
    </Button>
  );
  const both = conflict && conflict !== dismissed && combine(source, conflict);
  return (
    <>
      <Notice tone="warn" action={review} className="rounded-none">
        {what} {conflict ? "Your changes are kept in this browser until you choose." : "Review it before you publish."}
      </Notice>
      {conflict && conflict !== dismissed && (
        <Dialog wide title={what} onClose={() => setDismissed(conflict)}>
          <h3 className="font-medium">Their changes</h3>
          <Diff label="Their changes" from={conflict.ancestor} to={conflict.source} />
          <h3 className="font-medium">Your changes</h3>
          <Diff label="Your changes" from={conflict.ancestor} to={source} />
          <div className="flex flex-wrap justify-end gap-2">
            <Button onClick={() => draft.resolve(conflict.source, conflict)}>Use theirs</Button>
            <Button onClick={() => draft.resolve(source, conflict)}>Keep only mine</Button>
            {both && (
              <Button look="primary" onClick={() => draft.resolve(both, conflict)}>
                Keep both
              </Button>
            )}
          </div>
        </Dialog>
      )}
    </>
  );
}
