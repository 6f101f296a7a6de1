import type { ComponentProps } from "react";
import { cn } from "@/lib/cn";
import { humanise } from "@/lib/format";

export const tones = {
  plain: "bg-subtle text-muted",
  good: "bg-good-soft text-good",
  warn: "bg-warn-soft text-warn",
  bad: "bg-bad-soft text-bad",
  info: "bg-info-soft text-info",
};
export type Tone = keyof typeof tones;

export function Badge({ tone = "plain", className, ...rest }: ComponentProps<"span"> & { tone?: Tone }) {
  const shape = "inline-flex shrink-0 items-center gap-1 whitespace-nowrap rounded-md px-1.5 py-0.5 font-medium text-xs";
  return <span className={cn(shape, tones[tone], className)} {...rest} />;
}

const statusTones: Record<string, Tone> = {
  done: "good",
  ready: "good",
  approved: "good",
  running: "info",
  waiting: "warn",
  pending: "warn",
  retried: "warn",
  unknown: "warn",
  failed: "bad",
  denied: "bad",
};

/** The status of a run, step, approval, document or batch. */
export const Status = ({ status }: { status: string }) => <Badge tone={statusTones[status]}>{humanise(status)}</Badge>;
