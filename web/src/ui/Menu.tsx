import type { LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactElement, type ReactNode, useState } from "react";
import { cn } from "@/lib/cn";

type Props = { trigger: ReactElement; align?: "start" | "end"; onClosed?: (event: Event) => void; children: ReactNode };

export function Menu({ trigger, align = "end", onClosed, children }: Props) {
  const [button, setButton] = useState<HTMLElement | null>(null);
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild ref={setButton}>
        {trigger}
      </DropdownMenu.Trigger>
      {/* Outside a modal dialog, nothing can be clicked. */}
      <DropdownMenu.Portal container={button?.closest("dialog")}>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={onClosed}
          className="card z-50 max-h-[min(28rem,var(--radix-dropdown-menu-content-available-height))] min-w-44 max-w-[min(26rem,calc(100vw-1rem))] overflow-y-auto p-1 shadow-lg outline-none"
          tabIndex={0}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

type ItemProps = { icon?: LucideIcon; about?: string; danger?: boolean; disabled?: boolean; onSelect: () => void; children: ReactNode };

export function MenuItem({ icon: Icon, about, danger, children, ...rest }: ItemProps) {
  const classes =
    "flex cursor-pointer items-start gap-2 rounded-md px-2 py-1.5 outline-none data-highlighted:bg-subtle data-disabled:opacity-50";
  return (
    <DropdownMenu.Item className={cn(classes, danger && "text-bad")} {...rest}>
      {Icon && <Icon size={15} className={cn("mt-0.5 shrink-0", !danger && "text-muted")} />}
      <div className="min-w-0 wrap-anywhere">
        {children}
        {about && <div className="line-clamp-2 text-muted text-xs">{about}</div>}
      </div>
    </DropdownMenu.Item>
  );
}

export const MenuLabel = ({ children }: { children: ReactNode }) => (
  <DropdownMenu.Label className="px-2 pt-2 pb-1 font-medium text-muted text-xs">{children}</DropdownMenu.Label>
);

export const MenuLine = () => <DropdownMenu.Separator className="my-1 border-t" />;
