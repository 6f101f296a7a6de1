import { Link } from "@tanstack/react-router";
import { useMoney } from "@/api/queries";
import type { Run, Schemas, Step } from "@/api/types";
import { elapsed, formatCount, formatDuration, humanise, plural } from "@/lib/format";
import { asList, asObject, getAt } from "@/lib/json";
import { parseRef } from "@/lib/names";
import { Badge } from "@/ui/Badge";
import { Code } from "@/ui/Code";
import { Fold } from "@/ui/Fold";
import { Failure } from "@/ui/Notice";

const tokens = ({ input_tokens, output_tokens }: Run["usage"]) => `${formatCount(input_tokens)} in, ${formatCount(output_tokens)} out`;
const simulated = (step: Step) => step.kind === "tool" && getAt(step.output, ["simulated"]) === true;

function Passages({ step }: { step: Step }) {
  return (asList(step.output) as Schemas["Passage"][]).map((passage, i) => (
    <div key={i} className="rounded-lg bg-subtle p-2.5 text-xs">
      <div className="flex justify-between gap-2 font-medium">
        <span className="truncate">{passage.document}</span>
        <span className="shrink-0 text-muted">Score {passage.score.toFixed(2)}</span>
      </div>
      <p className="mt-1 line-clamp-6 whitespace-pre-wrap wrap-anywhere">{passage.text}</p>
    </div>
  ));
}

function Detail({ step }: { step: Step }) {
  const { instructions, ...settings } = asObject(step.output);
  const parts =
    step.kind === "configuration"
      ? { instructions, settings }
      : { input: step.input, output: step.kind === "search" ? undefined : (step.text ?? step.output) };
  return (
    <>
      {Object.entries(parts).map(
        ([name, value]) =>
          value !== undefined && (
            <div key={name} className="space-y-1">
              <div className="text-muted text-xs">{humanise(name)}</div>
              <Code label={humanise(name)} value={value} className="max-h-60" />
            </div>
          ),
      )}
      {step.kind === "search" && <Passages step={step} />}
      <Failure error={step.error} />
    </>
  );
}

const titles: Record<string, (name: string, step: Step) => string> = {
  configuration: (name) => `Configuration of ${name}`,
  model: (name, step) => `Asked ${name}: ${tokens(step.usage)}`,
  search: (name, step) => `Found ${plural(asList(step.output).length, "passage")} in ${name}`,
  tool: (name) => `Called ${name || "a tool that is not offered"}`,
  guardrail: (name) => `Checked by ${name}`,
  handover: (name) => `Handed over: ${name}`,
};

/** The tools that a run called, and with all, its configuration, passages and model calls too. */
export function Steps({ steps, all }: { steps: Step[]; all: boolean }) {
  const shown = steps.filter((step) => step.kind === "tool" || (all && step.kind in titles));
  if (shown.length === 0) return null;
  return (
    <div>
      {shown.slice(0, 100).map((step) => (
        <Fold
          key={step.seq}
          title={
            <>
              <span className="truncate">{titles[step.kind]?.(parseRef(step.source).name, step)}</span>
              {simulated(step) && <Badge tone="info">Simulated</Badge>}
              {step.error && <Badge tone="bad">Failed</Badge>}
              {all && <span className="ml-auto shrink-0">{formatDuration(elapsed(step.started, step.ended))}</span>}
            </>
          }
        >
          <Detail step={step} />
        </Fold>
      ))}
      {shown.length > 100 && <p className="text-muted text-xs">The trace has {plural(shown.length - 100, "more step")}.</p>}
    </div>
  );
}

/** A run's time, tokens and cost, and a link to its trace. */
export function Accounts({ run }: { run: Run }) {
  const money = useMoney();
  return (
    <p className="flex flex-wrap gap-x-3 text-muted text-xs">
      {run.ended && <span>{formatDuration(elapsed(run.created, run.ended))}</span>}
      {run.usage.input_tokens + run.usage.output_tokens > 0 && <span>Tokens: {tokens(run.usage)}</span>}
      {run.usage.cost > 0 && <span>{money(run.usage.cost)}</span>}
      <Link to="/runs/$id" params={{ id: run.id }} className="link">
        Trace
      </Link>
    </p>
  );
}
