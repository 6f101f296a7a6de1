import { useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { refresh, useCan } from "@/api/queries";
import { wakeRun } from "@/api/trace";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/Button";
import { Code } from "@/ui/Code";
import { Failure } from "@/ui/Notice";

/** A pending request, to be decided in place. */
export function ApprovalCard({ approval }: { approval: Schemas["Approval"] }) {
  const decide = useMutation({
    mutationFn: (decision: "approve" | "deny") =>
      api.post("/approvals/{id}", { params: { path: { id: approval.id } }, body: { decision } }),
    onSuccess: () => {
      wakeRun(approval.run);
      return refresh("approvals");
    },
  });
  return (
    <section aria-label={`Approval of ${approval.tool}`} className="card space-y-2 p-3">
      <h3 className="font-medium">{approval.tool} needs approval</h3>
      <p className="text-muted">{approval.reason}</p>
      <Code label="Arguments" value={approval.arguments} />
      <Failure error={decide.error} />
      {useCan("approve") && (
        <div className="flex gap-2">
          <Button look="primary" disabled={decide.isPending} onClick={() => decide.mutate("approve")}>
            Approve
          </Button>
          <Button disabled={decide.isPending} onClick={() => decide.mutate("deny")}>
            Deny
          </Button>
        </div>
      )}
    </section>
  );
}
