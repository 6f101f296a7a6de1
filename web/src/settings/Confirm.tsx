import { type ReactNode, useState } from "react";
import { Button } from "@/ui/Button";
import { ActionDialog } from "@/ui/Dialog";

type Props = { action: string; what: string; onConfirm: () => Promise<unknown>; children: ReactNode };

/** A button that asks before it does what cannot be undone. Its children say what will follow. */
export function Confirm({ action, what, onConfirm, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button small look="quiet" aria-label={`${action} ${what}`} onClick={() => setOpen(true)}>
        {action}
      </Button>
      {open && (
        <ActionDialog danger title={`${action} ${what}?`} action={action} onSubmit={onConfirm} onClose={() => setOpen(false)}>
          <p>{children}</p>
        </ActionDialog>
      )}
    </>
  );
}
