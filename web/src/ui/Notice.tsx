import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/lib/cn";
import { type Tone, tones } from "./Badge";

const icons = { plain: Info, info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

type Props = { tone?: Tone; action?: ReactNode; className?: string; children: ReactNode };

export function Notice({ tone = "plain", action, className, children }: Props) {
  const Icon = icons[tone];
  return (
    <div role={tone === "bad" ? "alert" : "status"} className={cn("flex items-center gap-2 rounded-lg px-3 py-2", tones[tone], className)}>
      <Icon size={16} className="mt-0.5 shrink-0 self-start" />
      <div className="min-w-0 flex-1 whitespace-pre-line wrap-anywhere first-letter:uppercase">{children}</div>
      {action}
    </div>
  );
}

/** Shows an error, if there is one. */
export function Failure({ error, ...rest }: { error?: Error | string | null; action?: ReactNode; className?: string }) {
  return error ? (
    <Notice tone="bad" {...rest}>
      {typeof error === "string" ? error : error.message}
    </Notice>
  ) : null;
}
