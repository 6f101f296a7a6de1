import { useParams } from "@tanstack/react-router";
import { Fields } from "@/forms/Fields";
import { Section } from "@/ui/Page";
import { Column, Editor } from "./Editor";
import { kindOf } from "./kinds";

/** Every field of a definition, straight from its schema. */
export const AllFields = ({ kind }: { kind: string }) => (
  <Column>
    <Section title="Settings" about={kindOf(kind).about}>
      <Fields except={["kind", "name"]} />
    </Section>
  </Column>
);

/** The page of a kind that has no builder of its own. */
export default function GeneralEditor() {
  const { kind = "", name = "" } = useParams({ strict: false });
  return <Editor kind={kind} name={name} tabs={[{ id: "build", label: "Build", content: <AllFields kind={kind} /> }]} />;
}
