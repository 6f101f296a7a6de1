import { useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { createPortal } from "react-dom";
import { cn } from "@/lib/cn";
import { Button, IconButton } from "./Button";
import { Failure } from "./Notice";

type Props = { title: string; onClose: () => void; wide?: boolean; children?: ReactNode };

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, wide, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input:enabled, textarea:enabled, select:enabled")?.focus();
    return () => opener?.focus();
  }, []);
  return createPortal(
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={(event) => event.target === event.currentTarget && onClose()}
      className={cn(
        "card m-auto max-h-[90dvh] w-[calc(100vw-1.5rem)] space-y-4 p-5 text-ink shadow-xl backdrop:bg-shade",
        wide ? "max-w-3xl" : "max-w-md",
      )}
    >
      <div className="flex items-start justify-between gap-3">
        <h2 id={id} className="font-semibold text-base wrap-anywhere">
          {title}
        </h2>
        <IconButton small icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>,
    document.body,
  );
}

type ActionProps = Props & {
  /** The text of the button that does it. */
  action: string;
  danger?: boolean;
  disabled?: boolean;
  onSubmit: () => Promise<unknown>;
};

/** A dialog that does one thing. It closes if that works, and shows the cause if not. */
export function ActionDialog({ action, danger, disabled, onSubmit, children, ...dialog }: ActionProps) {
  const submit = useMutation({ mutationFn: onSubmit, onSuccess: dialog.onClose });
  return (
    <Dialog {...dialog}>
      <form
        className="space-y-4"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation(); // it may have been opened from within another form
          submit.mutate();
        }}
      >
        {children}
        <Failure error={submit.error} />
        <div className="flex justify-end gap-2">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" look={danger ? "danger" : "primary"} busy={submit.isPending} disabled={disabled}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
