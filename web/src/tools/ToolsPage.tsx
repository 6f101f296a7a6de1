import { Link } from "@tanstack/react-router";
import { FileInput } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useCan } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { DefinitionsPage } from "@/definition/DefinitionList";
import { Button, buttonClass } from "@/ui/Button";

const Import = lazy(() => import("./Import"));

const form = ({ name, version }: Schemas["Summary"]) =>
  version > 0 && (
    <Link to="/tools/$name/form" params={{ name }} aria-label={`Form of ${name}`} className={buttonClass("plain", true)}>
      Form
    </Link>
  );

export default function ToolsPage() {
  const [importing, setImporting] = useState(false);
  const actions = useCan("build") && (
    <>
      <Button icon={FileInput} onClick={() => setImporting(true)}>
        Import OpenAPI
      </Button>
      <Suspense>{importing && <Import onClose={() => setImporting(false)} />}</Suspense>
    </>
  );
  return <DefinitionsPage kind="tool" actions={actions} columns={[{ cell: form }]} />;
}
