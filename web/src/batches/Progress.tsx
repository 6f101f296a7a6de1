import type { Schemas } from "@/api/types";
import { formatCount } from "@/lib/format";

export const atWork = (batch?: Schemas["Batch"]) => batch !== undefined && !batch.ended;

export function Progress({ batch: { counts, rows } }: { batch: Schemas["Batch"] }) {
  const others = (["failed", "waiting", "cancelled"] as const).filter((status) => counts[status] > 0);
  return (
    <div className="min-w-28">
      <progress
        aria-label="Rows that have ended"
        className="block w-full"
        max={rows}
        value={counts.done + counts.failed + counts.cancelled}
      />
      <span className="text-muted text-xs">
        {[
          `${formatCount(counts.done)} of ${formatCount(rows)} done`,
          ...others.map((status) => `${formatCount(counts[status])} ${status}`),
        ].join(", ")}
      </span>
    </div>
  );
}
