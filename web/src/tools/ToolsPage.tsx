import { Link } from "@tanstack/react-router";
import type { Schemas } from "@/api/types";
import { DefinitionsPage } from "@/definition/DefinitionList";
import { buttonClass } from "@/ui/Button";

const form = ({ name, version }: Schemas["Summary"]) =>
  version > 0 && (
    <Link to="/tools/$name/form" params={{ name }} aria-label={`Form of ${name}`} className={buttonClass("plain", true)}>
      Form
    </Link>
  );

export default function ToolsPage() {
  return <DefinitionsPage kind="tool" columns={[{ cell: form }]} />;
}
