import { DefinitionsPage } from "@/definition/DefinitionList";

export default function KnowledgePage() {
  return <DefinitionsPage kind="knowledge" />;
}
