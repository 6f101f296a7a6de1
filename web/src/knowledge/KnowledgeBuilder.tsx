import { useParams } from "@tanstack/react-router";
import { Column, Editor } from "@/definition/Editor";
import { Fields } from "@/forms/Fields";
import { Section } from "@/ui/Page";
import { Documents } from "./Documents";
import { Search } from "./Search";

const about = ["description", "trusted"];
const fetching = ["sources", "refresh"];

const Settings = () => (
  <Column>
    <Section title="About">
      <Fields only={about} />
    </Section>
    <Section title="Sources" about="Sites and folders that the server reads by itself.">
      <Fields only={fetching} common={["sources"]} />
    </Section>
    <Section title="Reading and search" about="Publishing a change to the embedding, chunks, rows or mask indexes the documents again.">
      <Fields except={["kind", "name", ...about, ...fetching]} common={["embedding", "chunks", "search"]} />
    </Section>
  </Column>
);

export default function KnowledgeBuilder() {
  const { name } = useParams({ from: "/knowledge/$name" });
  const tabs = [
    { id: "documents", label: "Documents", content: <Documents /> },
    { id: "search", label: "Search", content: <Search /> },
    { id: "settings", label: "Settings", content: <Settings /> },
  ];
  return <Editor kind="knowledge" name={name} tabs={tabs} />;
}
