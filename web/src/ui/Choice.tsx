import { cn } from "@/lib/cn";

type Props<T> = { label: string; value: T; options: readonly (readonly [T, string])[]; onChange: (value: T) => void; className?: string };

/** A few buttons, of which one is pressed. */
export function Choice<T extends string>({ label, value, options, onChange, className }: Props<T>) {
  return (
    <fieldset aria-label={label} className={cn("inline-flex shrink-0 rounded-lg bg-subtle p-0.5", className)}>
      {options.map(([option, text]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className="h-6 flex-1 whitespace-nowrap rounded-md px-2.5 font-medium text-muted text-xs aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:shadow-sm"
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}
