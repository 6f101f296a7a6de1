import { Plus } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useCan } from "@/api/queries";
import { kindOf } from "@/definition/kinds";
import { Button } from "@/ui/Button";
import { useForm } from "./Form";

const NewDefinition = lazy(() => import("@/definition/NewDefinition"));

/** Leads to making what a field must name. The form's draft is kept meanwhile. */
export function NewUsed({ kinds }: { kinds: string[] }) {
  const [making, setMaking] = useState<string>();
  const admin = useCan("admin");
  if (useForm().readOnly) return null;
  return (
    <div className="flex flex-wrap gap-2">
      {kinds
        .filter((kind) => admin || !kindOf(kind).admin)
        .map((kind) => (
          <Button key={kind} small icon={Plus} onClick={() => setMaking(kind)}>
            New {kindOf(kind).one}
          </Button>
        ))}
      <Suspense>{making && <NewDefinition kind={making} onClose={() => setMaking(undefined)} />}</Suspense>
    </div>
  );
}
