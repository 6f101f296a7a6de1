import { Column, Editor } from "@/definition/Editor";
import { Fields } from "@/forms/Fields";
import { useForm } from "@/forms/Form";
import { FormField } from "@/forms/FormField";
import { schemaAt } from "@/forms/schema";
import { Section } from "@/ui/Page";
import { blankSettings, tiers } from "./project";

/** The fields of one group, none of them behind a button. */
function Whole({ group, except = [] }: { group: string; except?: string[] }) {
  const { schema, value } = useForm();
  return <Fields path={[group]} except={except} common={Object.keys(schemaAt(schema, value, [group]).properties ?? {})} />;
}

const models = (
  <Column>
    <Section title="Defaults" about="The model for each job, where a definition names none.">
      <Whole group="models" except={tiers} />
    </Section>
    <Section title="Tiers" about="A step can ask for a class of model. A tier that is not set has the chat model.">
      <Fields path={["models"]} only={tiers} />
    </Section>
  </Column>
);

const budgets = (
  <Column>
    <Section title="Budgets" about="A run that would pass one of these fails. A limit on cost needs a price on each model.">
      <Whole group="budget" />
      <FormField path={["currency"]} />
    </Section>
  </Column>
);

const other = (
  <Column>
    <Section title="Approvals">
      <Whole group="approvals" />
    </Section>
    <Section title="For every agent">
      <Fields except={["kind", "name", "models", "budget", "currency", "approvals"]} />
    </Section>
  </Column>
);

const tabs = [
  { id: "models", label: "Models", content: models },
  { id: "budgets", label: "Budgets", content: budgets },
  { id: "other", label: "Approvals and guardrails", content: other },
];

export default function SettingsEditor() {
  return <Editor kind="settings" name="project" initial={blankSettings} tabs={tabs} />;
}
