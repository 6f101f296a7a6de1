import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import { cn } from "@/lib/cn";
import { Notes, useControl } from "./Field";

// A phone zooms in on text smaller than 16 px.
const box =
  "w-full min-w-0 rounded-lg border border-edge bg-surface px-2.5 text-base placeholder:text-muted disabled:bg-subtle aria-invalid:border-bad sm:text-sm";

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return <input autoComplete="off" className={cn(box, "h-9", className)} {...useControl(rest["aria-label"])} {...rest} />;
}

/** Grows with its text. */
export function Textarea({ className, ...rest }: ComponentProps<"textarea">) {
  const classes = cn(box, "field-sizing-content block max-h-[60vh] min-h-20 py-[7px]", className);
  return <textarea className={classes} {...useControl(rest["aria-label"])} {...rest} />;
}

export function Select({ className, small, ...rest }: ComponentProps<"select"> & { small?: boolean }) {
  return (
    <div className={cn("relative min-w-0", className)}>
      <select
        className={cn(box, "appearance-none truncate pr-7", small ? "h-7 text-xs sm:text-xs" : "h-9")}
        {...useControl(rest["aria-label"])}
        {...rest}
      />
      <ChevronDown size={14} className="pointer-events-none absolute top-1/2 right-2 -translate-y-1/2 text-muted" />
    </div>
  );
}

type CheckProps = Omit<ComponentProps<"input">, "onChange"> & {
  label: ReactNode;
  hint?: ReactNode;
  error?: string;
  warning?: string;
  onChange: (checked: boolean) => void;
};

export function Checkbox({ label, hint, error, warning, onChange, className, ...rest }: CheckProps) {
  const id = useId();
  return (
    <div className={cn("flex items-start gap-2", className)}>
      <input
        id={id}
        type="checkbox"
        aria-describedby={`${id}-notes`}
        className="mt-0.5 size-4 shrink-0 accent-accent"
        onChange={(event) => onChange(event.target.checked)}
        {...rest}
      />
      <div className="min-w-0">
        <label htmlFor={id}>{label}</label>
        <Notes id={`${id}-notes`} hint={hint} error={error} warning={warning} />
      </div>
    </div>
  );
}
