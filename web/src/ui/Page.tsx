import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect } from "react";
import { cn } from "@/lib/cn";

export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Beadle`;
  }, [title]);
}

type PageProps = { title: string; about?: ReactNode; actions?: ReactNode; nav?: ReactNode; className?: string; children: ReactNode };

export function Page({ title, about, actions, nav, className, children }: PageProps) {
  useTitle(title);
  return (
    <div className={cn("mx-auto flex w-full max-w-6xl flex-col gap-5 p-4 md:p-8", className)}>
      <header className="flex flex-wrap items-start justify-between gap-3">
        <div className="min-w-0 flex-1 basis-56">
          <h1 className="font-semibold text-xl tracking-tight wrap-anywhere">{title}</h1>
          {about && <div className="mt-1 text-muted">{about}</div>}
        </div>
        <div className="flex flex-wrap items-center gap-2 empty:hidden">{actions}</div>
      </header>
      {nav}
      {children}
    </div>
  );
}

type SectionProps = Omit<ComponentProps<"section">, "title"> & { title: string; about?: ReactNode; action?: ReactNode };

export function Section({ title, about, action, className, children, ...rest }: SectionProps) {
  return (
    <section aria-label={title} className={cn("card space-y-3 p-4", className)} {...rest}>
      <div className="flex items-start justify-between gap-3">
        <div className="min-w-0">
          <h2 className="font-semibold">{title}</h2>
          {about && <p className="mt-0.5 text-muted text-xs">{about}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

/** Stands where there is nothing yet, and says what to do next. */
export function Empty({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-2 px-4 py-12 text-center">
      <div className="mb-1 grid size-11 place-items-center rounded-xl bg-accent-soft text-accent">
        <Icon size={20} />
      </div>
      <h2 className="font-semibold text-base">{title}</h2>
      {children && <p className="text-muted">{children}</p>}
      {action && <div className="mt-2 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
