import type { ComponentProps } from "react";
import { cn } from "@/lib/cn";

/** For a Link within Tabs. The router marks the current one. */
export const tabClass =
  "-outline-offset-2 flex h-10 shrink-0 items-center gap-1.5 border-transparent border-b-2 px-3 font-medium text-muted hover:text-ink aria-[current=page]:border-accent aria-[current=page]:text-ink";

/** A row of links between the parts of a screen. Each part has an address, so that it survives a reload. */
export function Tabs({ label, className, ...rest }: ComponentProps<"nav"> & { label: string }) {
  return <nav aria-label={label} className={cn("flex shrink-0 overflow-x-auto border-b", className)} {...rest} />;
}
