import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { cn } from "@/lib/cn";

type Props = { title: ReactNode; open?: boolean; className?: string; children: ReactNode };

/** Detail that is not made until it is asked for. */
export function Fold({ title, open: atFirst = false, className, children }: Props) {
  const [open, setOpen] = useState(atFirst);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)} className={cn("min-w-0", className)}>
      <summary className="flex min-h-7 list-none items-center gap-1.5 rounded text-muted text-xs hover:text-ink">
        <ChevronRight size={14} className={cn("shrink-0", open && "rotate-90")} />
        {title}
      </summary>
      {open && <div className="mt-1 space-y-3">{children}</div>}
    </details>
  );
}
