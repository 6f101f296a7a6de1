import { type PointerEvent, useState } from "react";
import type { Schemas } from "@/api/types";
import { cn } from "@/lib/cn";

export type Figures = Schemas["Figures"];
type Bucket = Schemas["BucketFigures"];

export type Series = { name: string; colour: string; value: (figures: Figures) => number | null };

type Props = {
  title: string;
  /** Later ones are drawn over earlier ones, so the largest comes first. */
  series: Series[];
  total: Figures;
  buckets: Bucket[];
  format: (value: number) => string;
  formatStart: (start: string) => string;
};

/** The next round number, whose half is round too. */
function ceiling(most: number) {
  const unit = 10 ** Math.floor(Math.log10(most));
  return ([2, 4, 6, 8, 10].find((n) => n * unit >= most) ?? 10) * unit;
}

/** Bars over time. A pointer or the arrow keys pick one, and its figures then stand in for the totals. */
export function Chart({ title, series, total, buckets, format, formatStart }: Props) {
  const [picked, setPicked] = useState<number>();
  const top = ceiling(Math.max(...buckets.flatMap((bucket) => series.map(({ value }) => value(bucket) ?? 0))) || 1);
  const bucket = picked === undefined ? undefined : buckets[picked];
  const last = buckets.length - 1;
  const say = ({ value }: Series) => {
    const figure = value(bucket ?? total);
    return figure === null ? "none" : format(figure);
  };
  const when = bucket ? formatStart(bucket.start) : "Whole period";
  const point = ({ clientX, currentTarget }: PointerEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    setPicked(Math.max(0, Math.min(last, Math.floor(((clientX - left) / width) * buckets.length))));
  };
  return (
    <section aria-label={title} className="card min-w-0 space-y-3 p-4">
      <div className="flex justify-between gap-2">
        <h2 className="font-semibold">{title}</h2>
        <span className="text-muted text-xs">{when}</span>
      </div>
      <p className="flex h-7 items-baseline gap-4 whitespace-nowrap">
        {series.toReversed().map((one) => (
          <span key={one.name} className="flex items-baseline gap-1.5">
            {series.length > 1 && <span className={cn("size-2.5 rounded-sm bg-current", one.colour)} />}
            <span className="font-semibold text-xl tabular-nums">{say(one)}</span> <span className="text-muted text-xs">{one.name}</span>
          </span>
        ))}
      </p>
      <div className="grid grid-cols-[auto_1fr] gap-x-2 gap-y-1 text-muted text-xs">
        <div aria-hidden className="-my-2 flex flex-col justify-between text-right tabular-nums">
          {[top, top / 2, 0].map((mark) => (
            <span key={mark}>{mark ? format(mark) : 0}</span>
          ))}
        </div>
        <div
          className="relative h-36 touch-pan-y rounded outline-accent outline-offset-2 has-focus-visible:outline-2"
          onPointerDown={point}
          onPointerMove={point}
          onPointerLeave={(event) => event.pointerType === "mouse" && setPicked(undefined)}
        >
          <svg aria-hidden viewBox={`0 0 ${buckets.length} 100`} preserveAspectRatio="none" className="absolute size-full overflow-visible">
            {bucket && <rect x={picked} width={1} height={100} className="fill-subtle" />}
            <path
              d={[0, 50, 100].map((y) => `M0 ${y}H${buckets.length}`).join("")}
              vectorEffect="non-scaling-stroke"
              className="stroke-line"
            />
            {series.map(({ name, colour, value }) => (
              <g key={name} className={cn("fill-current", colour)}>
                {buckets.map((one, i) => {
                  const height = value(one) ? Math.max(1, (100 * (value(one) ?? 0)) / top) : 0;
                  return <rect key={one.start} x={i + 0.15} width={0.7} y={100 - height} height={height} />;
                })}
              </g>
            ))}
          </svg>
          <input
            type="range"
            aria-label={`${title} over time`}
            aria-valuetext={`${when}: ${series.map((one) => `${say(one)} ${one.name}`).join(", ")}`}
            max={last}
            value={picked ?? last}
            onFocus={() => setPicked(picked ?? last)}
            onBlur={() => setPicked(undefined)}
            onChange={(event) => setPicked(event.target.valueAsNumber)}
            className="sr-only"
          />
        </div>
        <div aria-hidden className="col-start-2 flex justify-between">
          {[buckets[0], buckets[last]].map((end, i) => (
            <span key={i}>{end && formatStart(end.start)}</span>
          ))}
        </div>
      </div>
    </section>
  );
}
