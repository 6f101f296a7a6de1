import { useParams } from "@tanstack/react-router";
import { Column, Editor } from "@/definition/Editor";
import { Fields } from "@/forms/Fields";
import { FormField } from "@/forms/FormField";
import { Section } from "@/ui/Page";
import { Playground } from "./Playground";
import { GuardrailsSection, ModelSection, OutputSection, sharedFields, VariablesField } from "./sections";
import { WithVariables } from "./values";

const Build = () => (
  <WithVariables>
    <Column>
      <Section title="What it asks">
        <FormField path={["description"]} />
        <FormField path={["text"]} required />
        <VariablesField />
      </Section>
      <ModelSection />
      <OutputSection />
      <GuardrailsSection />
      <Section title="Other settings">
        <Fields except={[...sharedFields, "text"]} common={[]} />
      </Section>
    </Column>
  </WithVariables>
);

export default function PromptBuilder() {
  const { name } = useParams({ from: "/prompts/$name" });
  const tabs = [
    { id: "build", label: "Build", content: <Build /> },
    { id: "playground", label: "Playground", content: <Playground /> },
  ];
  return <Editor kind="prompt" name={name} tabs={tabs} />;
}
