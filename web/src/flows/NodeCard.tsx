import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { Check, CircleAlert, Flag, Hourglass, LoaderCircle, Minus, Play, TriangleAlert, X, Zap } from "lucide-react";
import { memo } from "react";
import { cn } from "@/lib/cn";
import { tones } from "@/ui/Badge";
import { IconButton } from "@/ui/Button";
import { iconOf } from "./types";
import { useActions } from "./useFlow";

export type Trouble = { message: string; warning?: boolean };
export type Card = Node<{ type: string; summary: string; trouble?: Trouble; status?: string; times: number; testable: boolean }, "card">;

const failed = { icon: X, tone: tones.bad, border: "border-bad" };
const looks: Record<string, typeof failed | undefined> = {
  done: { icon: Check, tone: tones.good, border: "border-good" },
  running: { icon: LoaderCircle, tone: tones.info, border: "border-info" },
  waiting: { icon: Hourglass, tone: tones.warn, border: "border-warn" },
  cancelled: { icon: Minus, tone: tones.plain, border: "" },
};

function Face({ id, data, selected, isConnectable }: NodeProps<Card>) {
  const { select } = useActions();
  const { type, summary, trouble, status, times, testable } = data;
  const Icon = id === "start" ? Zap : id === "end" ? Flag : iconOf(type);
  const look = status ? (looks[status] ?? failed) : undefined;
  const Warning = trouble?.warning ? TriangleAlert : CircleAlert;
  const test = (event: { stopPropagation(): void }) => {
    event.stopPropagation();
    select([id], "test");
  };
  return (
    <div
      title={trouble?.message}
      className={cn(
        "flex h-full items-center gap-2 rounded-xl border border-edge bg-surface pr-1.5 pl-2",
        look?.border,
        trouble && !trouble.warning && "border-bad",
        selected && "ring-2 ring-accent ring-offset-2 ring-offset-page",
      )}
    >
      {id !== "start" && <Handle type="target" position={Position.Top} isConnectable={isConnectable} />}
      <span className={cn("grid size-8 shrink-0 place-items-center rounded-lg", type ? "bg-accent-soft text-accent" : tones.plain)}>
        <Icon size={16} />
      </span>
      <div className="min-w-0 flex-1">
        <div className="truncate font-medium leading-5">{id}</div>
        <div className={cn("flex items-center gap-1 text-xs", trouble ? (trouble.warning ? "text-warn" : "text-bad") : "text-muted")}>
          {trouble && <Warning size={12} className="shrink-0" />}
          <span className="truncate first-letter:uppercase">{trouble?.message ?? summary}</span>
        </div>
      </div>
      {testable && <IconButton small icon={Play} label={`Test ${id}`} className="nodrag nokey" onClick={test} />}
      {look && (
        <span
          className={cn("absolute -top-2.5 right-2 flex h-5 items-center gap-0.5 rounded-full border px-1 text-xs", look.tone, look.border)}
        >
          <look.icon size={12} className={cn(status === "running" && "animate-spin")} />
          {times > 1 && `${times}×`}
        </span>
      )}
      {id !== "end" && <Handle type="source" position={Position.Bottom} isConnectable={isConnectable} />}
    </div>
  );
}

// Its position is not among what it draws, so a drag draws no card again.
export const NodeCard = memo(Face, (a, b) => a.data === b.data && a.selected === b.selected && a.isConnectable === b.isConnectable);
