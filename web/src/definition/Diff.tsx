import { structuredPatch } from "diff";
import { useMemo } from "react";
import { cn } from "@/lib/cn";

const looks: Record<string, string> = { "+": "bg-good-soft text-good", "-": "bg-bad-soft text-bad", "\\": "hidden" };

export function Diff({ label, from, to }: { label: string; from: string; to: string }) {
  const hunks = useMemo(() => structuredPatch("", "", from, to, "", "", { context: 3, timeout: 2000 })?.hunks, [from, to]);
  if (!hunks?.length)
    return <p className="text-muted">{hunks ? "There is no difference." : "These differ too much to compare line by line."}</p>;
  return (
    <section
      aria-label={label}
      tabIndex={0}
      className="max-h-[55vh] divide-y overflow-y-auto rounded-lg border bg-surface font-mono text-xs"
    >
      {hunks.map((hunk) => (
        <div key={hunk.oldStart} className="py-1">
          {hunk.lines.map((line, i) => (
            <div key={i} className={cn("whitespace-pre-wrap px-3 py-px wrap-anywhere", looks[line.charAt(0)])}>
              {line.charAt(0)} {line.slice(1)}
            </div>
          ))}
        </div>
      ))}
    </section>
  );
}
