import { useQuery } from "@tanstack/react-query";
import { Pause, Play } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { definitionsQuery, pauseQuery, refresh, useCan, useMoney, useSettings } from "@/api/queries";
import { formatCount } from "@/lib/format";
import { asList, asObject, asText, getAt } from "@/lib/json";
import { Button } from "@/ui/Button";
import { ActionDialog } from "@/ui/Dialog";
import { Notice } from "@/ui/Notice";
import { Section } from "@/ui/Page";
import { toast } from "@/ui/toast";
import { Frame } from "./Frame";
import { Summary } from "./Summary";

function PauseSwitch() {
  const paused = useQuery(pauseQuery).data?.paused;
  const [asking, setAsking] = useState(false);
  const set = (next: boolean) => api.put("/pause", { body: { paused: next } }).then(() => refresh("pause"));
  const button = paused ? (
    <Button look="primary" icon={Play} onClick={() => set(false).catch(toast)}>
      Resume
    </Button>
  ) : (
    <Button look="danger" icon={Pause} onClick={() => setAsking(true)}>
      Pause
    </Button>
  );
  const about = paused ? "The project is paused." : "The project is running. Pausing stops every model call and tool at once.";
  return (
    <Section title="Pause switch" about={about} action={useCan("admin") && paused !== undefined && button}>
      {asking && (
        <ActionDialog danger title="Pause this project?" action="Pause" onSubmit={() => set(true)} onClose={() => setAsking(false)}>
          <p>New runs are refused, and those under way fail before their next step. Runs that wait for approval keep waiting.</p>
        </ActionDialog>
      )}
    </Section>
  );
}

export default function General() {
  const settings = useSettings();
  const money = useMoney();
  const budget = asObject(settings.budget);
  const limit = (name: string, format: (n: number) => string, unset: string) =>
    budget[name] === undefined ? unset : format(Number(asText(budget[name])));
  const drafted = useQuery(definitionsQuery).data?.some((def) => def.kind === "settings" && def.draft);
  return (
    <Frame>
      {drafted && <Notice tone="warn">These settings have a draft, which takes effect only once it is published.</Notice>}
      <Summary
        title="Budgets"
        about="A run that would pass one of these fails. Days begin at midnight UTC."
        tab="budgets"
        rows={[
          ["The project's cost in a day", limit("daily_cost", money, "No limit")],
          ["An end user's tokens in a day", limit("daily_user_tokens", formatCount, "No limit")],
          ["A run's cost", limit("run_cost", money, money(25))],
          ["A run's tokens", limit("run_tokens", formatCount, formatCount(5_000_000))],
        ]}
      />
      <Summary
        title="Approvals and guardrails"
        tab="other"
        rows={[
          ["Requests for approval expire after", asText(getAt(settings, ["approvals", "expire_after"])) || "Never"],
          ["Notices of them go to", asText(getAt(settings, ["approvals", "webhook", "url"])) || "No webhook"],
          ["Default guardrails", asList(settings.guardrails).join(", ") || "None"],
        ]}
      />
      <PauseSwitch />
    </Frame>
  );
}
