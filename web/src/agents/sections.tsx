import { useDefaultModel, useSettings } from "@/api/queries";
import { Fields } from "@/forms/Fields";
import { marked, useForm, useValue } from "@/forms/Form";
import { FormField } from "@/forms/FormField";
import { RefField } from "@/forms/RefField";
import { schemaAt } from "@/forms/schema";
import { asList, asText } from "@/lib/json";
import { Checkbox } from "@/ui/Input";
import { Section } from "@/ui/Page";

const tuning = ["fallback", "temperature", "max_tokens", "reasoning_effort", "timeout"];
const shaping = ["max_repairs", "strict_schemas"];

/** The fields that these sections show, of both agents and prompts. */
export const sharedFields = [
  "kind",
  "name",
  "description",
  "variables",
  "model",
  ...tuning,
  "output_schema",
  ...shaping,
  "guardrails",
  "hide_content",
];

export function ModelSection() {
  const { schema, value, readOnly } = useForm();
  const usual = useDefaultModel();
  return (
    <Section title="Model">
      <fieldset disabled={readOnly} role="presentation" {...marked(["model"])}>
        <RefField
          path={["model"]}
          schema={schemaAt(schema, value, ["model"])}
          label="Model"
          none={usual ? `The project's default (${usual})` : "Choose…"}
          bare
        />
      </fieldset>
      <Fields only={tuning} common={["fallback"]} />
    </Section>
  );
}

export function GuardrailsSection() {
  const [own, set] = useValue(["guardrails"]);
  const usual = asList(useSettings().guardrails).map((name) => asText(name));
  const { readOnly } = useForm();
  return (
    <Section title="Guardrails" about="Rules that mask or block personal data, words and topics.">
      {usual.length > 0 && (
        <Checkbox
          label={`Use the project's: ${usual.join(", ")}`}
          disabled={readOnly}
          checked={own === undefined}
          onChange={(on) => set(on ? undefined : usual)}
        />
      )}
      {(usual.length === 0 || own !== undefined) && (
        <FormField path={["guardrails"]} label="Its guardrails" hint={undefined} required={usual.length > 0} />
      )}
      <FormField path={["hide_content"]} />
    </Section>
  );
}

export function OutputSection() {
  const [schema] = useValue(["output_schema"]);
  return (
    <Section title="Output" about="The answer is text, unless you give it fields. Then it is JSON that always has them.">
      <FormField path={["output_schema"]} label="Output schema" hint={undefined} />
      {schema !== undefined && <Fields only={shaping} common={[]} />}
    </Section>
  );
}

export const VariablesField = () => (
  <FormField path={["variables"]} hint="Values that each caller can give, to insert in the text above." />
);
