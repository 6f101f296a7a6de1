import { DefinitionsPage } from "@/definition/DefinitionList";

export default function FlowsPage() {
  return <DefinitionsPage kind="flow" />;
}
