import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { useDraft } from "@/definition/useDraft";
import { useForm } from "@/forms/Form";
import { formatTime } from "@/lib/format";
import { asObject, asText } from "@/lib/json";
import { Status } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Time } from "@/ui/Time";

const usual = { Hourly: "0 * * * *", "Daily at 9": "0 9 * * *", "Weekdays at 9": "0 9 * * MON-FRI", Monthly: "0 9 1 * *" };

/** Shows a time as the clock of its own zone reads. */
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "medium", timeZone: "UTC" });

/** When the draft's schedule is due, and what the published one last did. */
export function Schedule({ live }: { live?: Schemas["TriggerState"] }) {
  const { draft, value } = useDraft();
  const { readOnly } = useForm();
  const trigger = asObject(value.trigger);
  const query = { cron: asText(trigger.cron), timezone: asText(trigger.timezone) || "UTC" };
  const times = useQuery({
    queryKey: ["cron", query],
    queryFn: () => api.get("/cron", { params: { query } }),
    placeholderData: keepPreviousData,
  });
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <section aria-label="Schedule" className="space-y-2 border-t pt-4">
      {!readOnly && (
        <div className="flex flex-wrap gap-1.5 pb-2">
          {Object.entries(usual).map(([label, cron]) => (
            <Button key={cron} small onClick={() => draft.set(["trigger", "cron"], cron)}>
              {label}
            </Button>
          ))}
          {here !== query.timezone && (
            <Button small onClick={() => draft.set(["trigger", "timezone"], here)}>
              Use {here}
            </Button>
          )}
        </div>
      )}
      <h3 className="font-medium">Next times, in {query.timezone}</h3>
      <ol aria-label="Next times" className="space-y-0.5 tabular-nums empty:hidden">
        {times.data?.items.map((time) => (
          <li key={time}>{clock.format(new Date(`${time.slice(0, 19)}Z`))}</li>
        ))}
      </ol>
      {times.error && <p className="text-muted text-xs">They are shown once the schedule can be read.</p>}
      {!live && <p className="text-muted text-xs">It begins once the flow is published with this trigger.</p>}
      {live?.last_run && (
        <p className="flex items-center gap-2">
          <Link to="/runs/$id" params={{ id: live.last_run.id }} className="link">
            The last run
          </Link>
          <Time at={live.last_run.created} /> <Status status={live.last_run.status} />
        </p>
      )}
      {live?.skipped && (
        <p className="text-muted text-xs">
          {formatTime(live.skipped.due)} was skipped: {live.skipped.reason}
        </p>
      )}
    </section>
  );
}
