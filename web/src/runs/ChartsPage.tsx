import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ChartColumn } from "lucide-react";
import { api } from "@/api/client";
import { useMoney } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { formatCount, formatDuration } from "@/lib/format";
import { Choice } from "@/ui/Choice";
import { Fold } from "@/ui/Fold";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Empty } from "@/ui/Page";
import { type Column, Table } from "@/ui/Table";
import { Chart, type Figures, type Series } from "./Chart";
import { Frame } from "./Frame";
import { TargetFilter, useFilter } from "./filters";

const periods = [
  ["", "24 hours"],
  ["7", "7 days"],
  ["30", "30 days"],
  ["90", "90 days"],
] as const;

const hour = new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });
const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** Buckets begin on an hour of UTC, near midnight. Their middle is on the right date in any zone, and after clocks change. */
const formatDay = (start: string) => day.format(Date.parse(start) + 12 * 3_600_000);
const formatHour = (start: string) => hour.format(new Date(start));

function midnightBefore(days: number) {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - days + 1).toISOString();
}

const series = {
  runs: [{ name: "runs", colour: "text-accent", value: (f) => f.runs }],
  errors: [{ name: "failed", colour: "text-bad", value: (f) => f.errors }],
  latency: [
    { name: "p95", colour: "text-info/35", value: (f) => f.p95_ms },
    { name: "median", colour: "text-info", value: (f) => f.median_ms },
  ],
  spend: [{ name: "spent", colour: "text-warn", value: (f) => f.cost }],
} satisfies Record<string, Series[]>;

function Charts({ stats, formatStart }: { stats: Schemas["Stats"]; formatStart: (start: string) => string }) {
  const money = useMoney();
  const took = (ms: number | null) => (ms === null ? "–" : formatDuration(ms));
  const figures = (
    [
      { title: "Runs", cell: (f) => formatCount(f.runs) },
      { title: "Failed", cell: (f) => formatCount(f.errors) },
      { title: "Median", cell: (f) => took(f.median_ms), minor: true },
      { title: "p95", cell: (f) => took(f.p95_ms), minor: true },
      { title: "Tokens", cell: (f) => formatCount(f.input_tokens + f.output_tokens), minor: true },
      { title: "Spend", cell: (f) => money(f.cost) },
    ] satisfies Column<Figures>[]
  ).map((column) => ({ ...column, className: "whitespace-nowrap text-right tabular-nums" }));
  const toRuns = ({ target }: { target: string }) => (
    <Link to="/runs" search={{ target }} className="link wrap-anywhere">
      {target}
    </Link>
  );
  const shared = { total: stats.total, buckets: stats.buckets, formatStart };
  return (
    <>
      <div className="grid gap-3 lg:grid-cols-2">
        <Chart title="Runs" series={series.runs} format={formatCount} {...shared} />
        <Chart title="Errors" series={series.errors} format={formatCount} {...shared} />
        <Chart title="Latency" series={series.latency} format={formatDuration} {...shared} />
        <Chart title="Spend" series={series.spend} format={money} {...shared} />
      </div>
      <Table
        label="By what ran"
        rows={stats.targets}
        id={(row) => row.target}
        columns={[{ title: "What ran", cell: toRuns }, ...figures]}
      />
      <Fold title="The charts as a table">
        <Table
          label="By time"
          rows={stats.buckets.toReversed()}
          id={(row) => row.start}
          columns={[{ title: "From", cell: (row) => formatStart(row.start) }, ...figures]}
        />
      </Fold>
      <p className="text-muted text-xs">Tests count too. Latency leaves out runs that waited or were cancelled.</p>
    </>
  );
}

export default function ChartsPage() {
  const [chosen, setDays] = useFilter("days");
  const [target] = useFilter("target");
  const days = periods.find(([period]) => period === chosen)?.[0] ?? "";
  const query = useQuery({
    queryKey: ["stats", days, target],
    queryFn: async () => {
      const period = days ? ({ bucket: "day", since: midnightBefore(Number(days)) } as const) : {};
      return { daily: !!days, stats: await api.get("/stats", { params: { query: { target, ...period } } }) };
    },
    refetchInterval: ({ state }) => (state.data?.stats.partial && !state.error ? 50 : 30_000),
    placeholderData: keepPreviousData,
  });
  return (
    <Frame title="Charts">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Choice label="Period" value={days} options={periods} onChange={setDays} />
        <TargetFilter bare />
      </div>
      <Loaded query={query}>
        {({ stats, daily }) => (
          <div aria-busy={query.isPlaceholderData} className="space-y-3">
            {stats.partial && <Notice tone="info">Still counting. These figures are not complete yet.</Notice>}
            {stats.total.runs > 0 ? (
              <Charts stats={stats} formatStart={daily ? formatDay : formatHour} />
            ) : (
              !stats.partial && (
                <Empty icon={ChartColumn} title="Nothing ran in this time">
                  Choose a longer period, or run an agent, a flow or a tool.
                </Empty>
              )
            )}
          </div>
        )}
      </Loaded>
    </Frame>
  );
}
