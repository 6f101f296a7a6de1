import { useState } from "react";
import { useTrace } from "@/api/trace";
import { useDraft } from "@/definition/useDraft";
import { useForm } from "@/forms/Form";
import { FormField } from "@/forms/FormField";
import { elapsed, formatDuration } from "@/lib/format";
import { asObject, asText, type Json, type JsonObject } from "@/lib/json";
import { useStored } from "@/lib/stored";
import { Status } from "@/ui/Badge";
import { Code } from "@/ui/Code";
import { Fold } from "@/ui/Fold";
import { Select } from "@/ui/Input";
import { Failure, Notice } from "@/ui/Notice";
import { earlierThan } from "./graph";
import { Outcome } from "./Outcome";
import type { NodeRun } from "./progress";
import { TestForm, type WithFiles } from "./TestForm";
import { useShown } from "./useFlow";
import { arriving } from "./values";

/** What a node did in the flow's last test, and a test of it alone, which begins from the same values. */
export function NodeTest({ name, ...files }: WithFiles & { name: string }) {
  const { draft, value } = useDraft();
  const { readOnly } = useForm();
  const { links, progress, trace } = useShown();
  const [typed, setTyped] = useStored<JsonObject>(`given/${draft.key}/${name}`);
  const [run, setRun] = useStored<string>(`run/${draft.key}/${name}`);
  const trial = useTrace(run);

  const request = asObject(trace.start?.input);
  const outputOf = (node: string) => (node === "start" ? request.input : (progress.get(node)?.steps.at(-1)?.output as Json | undefined));
  const read = asText(value.nodes && asObject(value.nodes)[name]);
  const nodes = earlierThan(links, name).filter((node) => outputOf(node) !== undefined && (read.includes(node) || read.includes("sees")));
  const recorded = {
    input: arriving({ flow: value, links, progress, outputOf }, name) as Json | undefined,
    metadata: request.metadata,
    sample: { nodes: Object.fromEntries(nodes.map((node) => [node, outputOf(node)])) },
  };
  const done = progress.get(name);
  const clear = () => {
    setRun(undefined);
    setTyped(undefined);
  };
  return (
    <>
      {done ? <LastRun {...done} /> : trace.run && <Notice>The last test of the flow has not come this way.</Notice>}
      {readOnly ? (
        !trace.run && <Notice>Test the flow to see what this node gives.</Notice>
      ) : (
        <section aria-label="This node alone" className="space-y-2 not-first:border-t not-first:pt-4">
          <h3 className="font-medium">Try it alone</h3>
          <TestForm node={name} given={typed ?? recorded} onChange={setTyped} onRun={setRun} {...files}>
            <Fold title="Earlier values">
              <FormField path={["sample"]} />
            </Fold>
          </TestForm>
          <Outcome trace={trial} onClear={clear} />
        </section>
      )}
    </>
  );
}

function LastRun({ status, steps }: NodeRun) {
  const [chosen, setChosen] = useState(() =>
    Math.max(
      0,
      steps.findIndex((step) => step.status !== "done"),
    ),
  );
  const step = steps[chosen] ?? steps[0];
  return (
    <section aria-label="In the last test" className="space-y-2">
      <div className="flex items-center gap-2">
        <h3 className="font-medium">In the last test</h3>
        <Status status={steps.length > 1 && step ? step.status : status} />
        {step && <span className="text-muted text-xs">{formatDuration(elapsed(step.started, step.ended))}</span>}
        {steps.length > 1 && (
          <Select
            small
            aria-label="Which time"
            className="ml-auto"
            value={chosen}
            onChange={({ target }) => setChosen(Number(target.value))}
          >
            {steps.slice(0, Math.max(500, chosen + 1)).map(({ path }, i) => (
              <option key={path} value={i}>
                {path}
              </option>
            ))}
          </Select>
        )}
      </div>
      {step?.withheld && <Notice>This flow's content is not kept.</Notice>}
      <Failure error={step?.error} />
      {(["input", "output"] as const).map(
        (key) =>
          step?.[key] !== undefined && (
            <div key={key} className="space-y-1">
              <h4 className="text-muted text-xs">{key === "input" ? "It was given" : "It gave"}</h4>
              <Code label={key === "input" ? "Given" : "Gave"} value={step[key]} className="max-h-48" />
            </div>
          ),
      )}
      {!!step?.next?.length && <p className="text-muted text-xs">It went on to {step.next.join(", ")}.</p>}
    </section>
  );
}
