import type { ReactNode } from "react";
import { Button } from "@/ui/Button";
import { Code } from "@/ui/Code";
import { Dialog } from "@/ui/Dialog";

type Props = { title: string; label: string; value: string; onClose: () => void; children: ReactNode };

/** Shows a key or a link that the server keeps no copy of. */
export const ShownOnce = ({ title, label, value, onClose, children }: Props) => (
  <Dialog title={title} onClose={onClose}>
    <p>{children}</p>
    <Code label={label} value={value} />
    <p className="text-muted text-xs">Copy it now. It is not shown again.</p>
    <div className="flex justify-end">
      <Button look="primary" onClick={onClose}>
        Done
      </Button>
    </div>
  </Dialog>
);
