import { TestChat } from "@/chat/TestChat";
import { useDraft } from "@/definition/useDraft";
import { getAt, type JsonObject } from "@/lib/json";
import { useStored } from "@/lib/stored";
import { Outcome } from "./Outcome";
import { TestForm, type WithFiles } from "./TestForm";
import { useActions, useShown } from "./useFlow";

/** Tests the whole draft, and has the canvas follow the run. */
export function FlowTest(files: WithFiles) {
  const { draft, value } = useDraft();
  const { trace } = useShown();
  const { watch } = useActions();
  const [given = {}, setGiven] = useStored<JsonObject>(`given/${draft.key}`);
  if (getAt(value, ["trigger", "type"]) === "chat") {
    return (
      <div className="min-h-0 flex-1">
        <TestChat onRun={({ id }) => watch(id)} />
      </div>
    );
  }
  return (
    <div className="relative min-h-0 flex-1 space-y-4 overflow-y-auto p-4">
      <p className="text-muted text-xs">Reads are real, and changes are only simulated. Select a node to see what it was given and gave.</p>
      <TestForm given={given} onChange={setGiven} onRun={watch} {...files} />
      <Outcome trace={trace} onClear={() => watch(undefined)} />
    </div>
  );
}
