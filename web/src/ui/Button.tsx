import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { cn } from "@/lib/cn";

const looks = {
  primary: "bg-accent text-on-accent enabled:hover:bg-accent/90",
  plain: "border border-edge bg-surface hover:bg-subtle",
  quiet: "text-muted hover:bg-subtle hover:text-ink",
  danger: "border border-bad/40 bg-surface text-bad hover:bg-bad-soft",
};

/** The classes of a button, for a link that should look like one. */
export const buttonClass = (look: keyof typeof looks = "plain", small = false) =>
  cn(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-lg font-medium disabled:opacity-50",
    small ? "h-7 px-2 text-xs" : "h-9 px-3",
    looks[look],
  );

type Props = ComponentProps<"button"> & { look?: keyof typeof looks; small?: boolean; icon?: LucideIcon; busy?: boolean };

export function Button({ look, small, icon: Icon, busy, disabled, className, children, ...rest }: Props) {
  const size = small ? 14 : 16;
  return (
    <button type="button" disabled={disabled || busy} className={cn(buttonClass(look, small), className)} {...rest}>
      {busy ? <LoaderCircle size={size} className="animate-spin" /> : Icon && <Icon size={size} />}
      {children}
    </button>
  );
}

export function IconButton({ label, look = "quiet", className, ...rest }: Props & { label: string; icon: LucideIcon }) {
  return <Button aria-label={label} title={label} look={look} className={cn("px-0", rest.small ? "w-7" : "w-9", className)} {...rest} />;
}
