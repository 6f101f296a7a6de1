import { DefinitionsPage } from "@/definition/DefinitionList";

export default function ToolsPage() {
  return <DefinitionsPage kind="tool" />;
}
