import { useQuery } from "@tanstack/react-query";
import { definitionQuery } from "@/api/queries";
import { asObject, asText, isObject, type Json, type Path } from "@/lib/json";
import type { Ref } from "@/lib/names";
import { Field } from "@/ui/Field";
import { Select } from "@/ui/Input";
import { useProblems, useValue } from "./Form";
import { FormField } from "./FormField";
import { Insertables } from "./Insert";

const starts: Record<string, Json | undefined> = { ask: "ask", free: "free", when: { ask_when: "" } };

/** When a call of a tool waits for a person, in words that follow from what the tool does. */
export function ApprovalField({ path, tool }: { path: Path; tool: Ref }) {
  const [value, set] = useValue(path);
  const found = useQuery(definitionQuery(tool)).data;
  const effect = found?.effect;
  const args = Object.keys(asObject(asObject(found?.spec).inputs)).map((name) => ({ group: "Arguments", path: ["args", name] }));
  const hint = effect?.deletes
    ? `It always asks, because ${effect.why}.`
    : effect?.changes_data
      ? `It changes data, because ${effect.why}.${value && value !== "ask" ? " It still asks once the conversation holds outside content." : ""}`
      : undefined;
  return (
    <>
      <Field label="Approval" hint={hint} {...useProblems(path, false)}>
        <Select value={isObject(value) ? "when" : asText(value)} onChange={({ target }) => set(starts[target.value])}>
          <option value="">{effect?.changes_data ? "Ask a person first (default)" : "Run without asking (default)"}</option>
          <option value="ask">Always ask</option>
          <option value="when">Ask only when…</option>
          <option value="free">Never ask</option>
        </Select>
      </Field>
      {isObject(value) && (
        <Insertables value={() => args}>
          <FormField path={[...path, "ask_when"]} label="Ask when" hint="A condition, such as args.amount > 50." required />
        </Insertables>
      )}
    </>
  );
}
