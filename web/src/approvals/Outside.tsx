import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { TriangleAlert } from "lucide-react";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Fold } from "@/ui/Fold";
import { Failure } from "@/ui/Notice";
import { Exact } from "./Exact";

const origins: Record<string, string> = {
  files: "Attached files",
  input: "The run's input",
  start: "The run's input",
  memory: "A saved memory",
  event: "An event",
};

export const useOutside = (id: string) =>
  useQuery({
    queryKey: ["outside", id],
    queryFn: async () => (await api.get("/approvals/{id}/outside", { params: { path: { id } } })).items,
    staleTime: 60_000,
  });

/** What came into the run or its conversation from sources that are not trusted. With open, the latest is shown at once. */
export function Outside({ approval, open }: { approval: Schemas["Approval"]; open?: boolean }) {
  const { data, error } = useOutside(approval.id);
  if (!data?.length) return <Failure error={error && `The outside content could not be read: ${error.message}`} />;
  return (
    <section aria-label="Outside content" className="space-y-1 rounded-lg border border-warn/40 p-3">
      <h4 className="flex items-center gap-1.5 font-medium text-warn">
        <TriangleAlert size={14} /> Outside content came first
      </h4>
      <p className="text-muted text-xs">Anyone may have written it. Check that it is not what is asking for this.</p>
      {data.map(({ run, path, kind, source, text, withheld }, i) => (
        <Fold
          key={i}
          open={open && i === 0}
          title={`${origins[kind] ?? source}${run === approval.run ? "" : ", earlier in the conversation"}`}
        >
          <blockquote tabIndex={0} className="max-h-40 overflow-y-auto rounded-lg bg-subtle p-2.5 text-xs">
            {text ? (
              <Exact text={text.replace(/\r\n/g, "\n").replaceAll("\t", "  ")} />
            ) : withheld ? (
              "It is not kept, because of hide_content."
            ) : (
              "The trace has no text for it."
            )}
          </blockquote>
          <Link to="/runs/$id" params={{ id: run }} search={{ step: path }} className="link mb-1 inline-block text-xs">
            See it in the trace
          </Link>
        </Fold>
      ))}
    </section>
  );
}
