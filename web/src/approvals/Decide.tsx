import { useIsMutating, useMutation } from "@tanstack/react-query";
import { lazy, Suspense, useEffect, useState } from "react";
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
import { toast } from "@/ui/toast";
import { isResend } from "./doubt";
import { Arguments, hasUnseen } from "./Exact";
import { useOutside } from "./Outside";
import { useEdit } from "./useEdit";

const ArgumentsForm = lazy(() => import("./ArgumentsForm"));

const mutationKey = ["decide"];

/** What an approver has typed and not yet sent. */
type Unsent = { edited?: Json; note?: string };

/** The controls that decide a pending request. */
export function Decide({ approval }: { approval: Schemas["Approval"] }) {
  const { id, form, editable } = approval;
  const [unsent = {}, setUnsent] = useStored<Unsent>(`approval/${id}`);
  const edited = unsent.edited ?? (form ? (approval.arguments as Json) : undefined);
  const { schema, whole, loading } = useEdit(approval, edited);
  // The second tap of a double tap must not decide a request that the first has opened, or moved into its place.
  const deciding = useIsMutating({ mutationKey }) > 0;
  const [fresh, setFresh] = useState(true);
  useEffect(() => {
    if (deciding) return setFresh(true);
    const timer = setTimeout(setFresh, 500, false);
    return () => clearTimeout(timer);
  }, [deciding]);
  const unread = useOutside(id).isLoading;
  const decide = useMutation({
    mutationKey,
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
    onError: (error) => {
      if (!hasStatus(error, 409)) return;
      toast(error); // someone else was first, and these controls are about to go
      return refresh("approvals");
    },
  });
  const problems = decide.error instanceof ApiError ? decide.error.problems : [];
  const edit = (value: Json | undefined) => setUnsent({ ...unsent, edited: value });
  const busy = fresh || deciding;
  const big = "max-sm:h-11 max-sm:flex-1";
  return (
    <Suspense fallback={<Loading />}>
      {edited !== undefined && !loading && (
        <ArgumentsForm id={`approval/${id}`} schema={schema} value={edited} problems={problems} onChange={(value) => edit(value ?? {})} />
      )}
      {edited !== undefined && (!form || hasUnseen(edited)) && (
        <Arguments label={form ? "What will be sent" : "What will run"} value={whole} />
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
        <Button look="primary" className={big} disabled={busy || loading || unread} onClick={() => decide.mutate("approve")}>
          {isResend(approval) ? "Send it again" : edited !== undefined && !form ? "Approve as edited" : "Approve"}
        </Button>
        <Button look="danger" className={big} disabled={busy} onClick={() => decide.mutate("deny")}>
          {isResend(approval) ? "Leave it" : "Deny"}
        </Button>
        {editable && !form && (
          <Button className="max-sm:h-11 sm:ml-auto" onClick={() => edit(edited === undefined ? (approval.arguments as Json) : undefined)}>
            {edited === undefined ? "Edit" : "Undo edits"}
          </Button>
        )}
      </div>
    </Suspense>
  );
}
