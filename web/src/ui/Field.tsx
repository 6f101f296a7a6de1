import { createContext, type ReactNode, use, useId } from "react";
import { cn } from "@/lib/cn";

const Control = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean }>({});

/** The attributes that tie a control to the Field around it. One with a label of its own stands apart. */
export function useControl(ownLabel?: string) {
  const control = use(Control);
  return ownLabel ? {} : control;
}

export type FieldProps = {
  label: string;
  /** Keeps the label for screen readers only. */
  bare?: boolean;
  hint?: ReactNode;
  error?: string;
  warning?: string;
  /** Stands at the end of the label's line. */
  action?: ReactNode;
  className?: string;
  children: ReactNode;
};

/** A label, hint and error for the one control within it. */
export function Field({ label, bare, hint, error, warning, action, className, children }: FieldProps) {
  const id = useId();
  return (
    <div className={cn("min-w-0 space-y-1", className)}>
      <div className={cn("flex min-h-6 items-end justify-between gap-2", bare && "sr-only")}>
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {action}
      </div>
      <Control value={{ id, "aria-describedby": `${id}-notes`, "aria-invalid": error ? true : undefined }}>{children}</Control>
      <Notes id={`${id}-notes`} hint={hint} error={error} warning={warning} />
    </div>
  );
}

export function Notes({ id, hint, error, warning }: Pick<FieldProps, "hint" | "error" | "warning"> & { id?: string }) {
  return (
    <div id={id} className="space-y-0.5 whitespace-pre-line text-xs wrap-anywhere empty:hidden">
      {error && (
        <p role="alert" className="text-bad first-letter:uppercase">
          {error}
        </p>
      )}
      {warning && <p className="text-warn first-letter:uppercase">{warning}</p>}
      {hint && <p className="text-muted">{hint}</p>}
    </div>
  );
}
