import { useMutation } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { ApiError, api, hasStatus } from "@/api/client";
import { queries, refresh } from "@/api/queries";
import { wakeRun } from "@/api/trace";
import type { Schemas } from "@/api/types";
import type { Json } from "@/lib/json";
import { useStored } from "@/lib/stored";
import { Button } from "@/ui/Button";
import { Field } from "@/ui/Field";
import { Textarea } from "@/ui/Input";
import { Loading } from "@/ui/Loaded";
import { Failure } from "@/ui/Notice";
import { Arguments, hasUnseen } from "./Exact";

const ArgumentsForm = lazy(() => import("./ArgumentsForm"));

/** What an approver has typed and not yet sent. */
type Unsent = { edited?: Json; note?: string };

/** The controls that decide a pending request. */
export function Decide({ approval }: { approval: Schemas["Approval"] }) {
  const { id, form, editable } = approval;
  const [unsent = {}, setUnsent] = useStored<Unsent>(`approval/${id}`);
  const edited = unsent.edited ?? (form ? (approval.arguments as Json) : undefined);
  const decide = useMutation({
    mutationFn: (decision: "approve" | "deny") =>
      api.post("/approvals/{id}", {
        params: { path: { id } },
        body: { decision, note: unsent.note, arguments: decision === "approve" ? edited : undefined },
      }),
    onSuccess: (decided) => {
      queries.setQueryData(["approvals", "one", id], decided);
      setUnsent(undefined);
      wakeRun(approval.run);
      return refresh("approvals");
    },
    onError: (error) => hasStatus(error, 409) && refresh("approvals"), // someone else was first
  });
  const problems = decide.error instanceof ApiError ? decide.error.problems : [];
  const edit = (value: Json | undefined) => setUnsent({ ...unsent, edited: value });
  const big = "max-sm:h-11 max-sm:flex-1";
  return (
    <>
      {edited !== undefined && (
        <Suspense fallback={<Loading />}>
          <ArgumentsForm approval={approval} value={edited} problems={problems} onChange={(value) => edit(value ?? {})} />
          {(!form || hasUnseen(edited)) && <Arguments label={form ? "What will be sent" : "What will run"} value={edited} />}
        </Suspense>
      )}
      <Field label="Note (optional)" bare>
        <Textarea
          className="min-h-9"
          placeholder="Add a note, such as why you deny it"
          maxLength={10_000}
          value={unsent.note ?? ""}
          onChange={(event) => setUnsent({ ...unsent, note: event.target.value })}
        />
      </Field>
      <Failure error={decide.error} />
      <div className="flex gap-2">
        <Button look="primary" className={big} disabled={decide.isPending} onClick={() => decide.mutate("approve")}>
          {edited !== undefined && !form ? "Approve as edited" : "Approve"}
        </Button>
        <Button look="danger" className={big} disabled={decide.isPending} onClick={() => decide.mutate("deny")}>
          Deny
        </Button>
        {editable && !form && (
          <Button className="max-sm:h-11 sm:ml-auto" onClick={() => edit(edited === undefined ? (approval.arguments as Json) : undefined)}>
            {edited === undefined ? "Edit" : "Undo edits"}
          </Button>
        )}
      </div>
    </>
  );
}
