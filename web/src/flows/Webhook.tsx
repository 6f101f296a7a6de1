import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { refresh, useCan } from "@/api/queries";
import { useDraft } from "@/definition/useDraft";
import { asObject, asText } from "@/lib/json";
import { freeName, randomId } from "@/lib/names";
import { project, serverUrl } from "@/lib/place";
import { Button } from "@/ui/Button";
import { Choice } from "@/ui/Choice";
import { Code } from "@/ui/Code";
import { Failure, Notice } from "@/ui/Notice";

const bodies = [
  ["message", "A message"],
  ["file", "A file"],
] as const;

const signatureHeaders: Record<string, string> = {
  github: "X-Hub-Signature-256",
  shopify: "X-Shopify-Hmac-Sha256",
  stripe: "Stripe-Signature",
  standard: "Webhook-Signature",
};

/** All that a sender needs to know of a flow's hook. */
export function Webhook({ live }: { live: boolean }) {
  const { draft, value } = useDraft();
  const trigger = asObject(value.trigger);
  const [body, setBody] = useState<"message" | "file">("message");
  const host = `${draft.name.toLowerCase()}.hooks.invalid`;
  // A new secret each time, since the published flow goes on using the old one.
  const generate = useMutation({
    async mutationFn() {
      const taken = (await api.get("/secrets")).items.map(({ name }) => name);
      const name = freeName(`HOOK_${draft.name.slice(0, 48).toUpperCase().replace(/\W/g, "_")}`, taken);
      const token = randomId() + randomId();
      await api.put("/secrets/{name}", { params: { path: { name } }, body: { value: token, hosts: [host] } });
      await refresh("secrets");
      draft.set(["trigger", "token"], `{{secrets.${name}}}`);
      return { token, written: `{{secrets.${name}}}` };
    },
  });
  const token = generate.data?.written === trigger.token ? generate.data?.token : undefined;
  const [admin, builder] = [useCan("admin"), useCan("build")];

  const address = serverUrl(`/hooks/${project}/${draft.name}`);
  const signature = asObject(trigger.signature);
  const headers = [
    ...(trigger.token || !trigger.signature ? [`x-api-token: ${token ?? "YOUR_TOKEN"}`] : []),
    ...(trigger.signature ? [`${asText(signature.header) || signatureHeaders[asText(signature.scheme)] || "X-Signature"}: SIGNATURE`] : []),
    ...(body === "message" ? ["Content-Type: application/json"] : []),
  ];
  const json = trigger.map ? `{"your": "own fields"}` : `{"input_message": "Hello", "metadata": {"id": 7}}`;
  const sample = [
    `curl '${address}?wait=true'`,
    ...headers.map((header) => `-H '${header}'`),
    body === "file" ? "-F file=@document.pdf" : `-d '${json}'`,
  ];
  return (
    <section aria-label="Webhook" className="space-y-2 border-t pt-4">
      {admin ? (
        <Button icon={KeyRound} look={trigger.token ? "plain" : "primary"} busy={generate.isPending} onClick={() => generate.mutate()}>
          Generate a {trigger.token && "new "}token
        </Button>
      ) : (
        builder && <p className="text-muted text-xs">For a token, ask an admin for a secret that is limited to the host {host}.</p>
      )}
      <Failure error={generate.error} />
      {token && (
        <>
          <Notice tone="warn">Copy the token now. It is stored as a secret, and is not shown again.</Notice>
          <Code label="Token" value={token} />
        </>
      )}
      <h3 className="pt-2 font-medium">Address</h3>
      <Code label="Address" value={address} />
      {!live && <p className="text-muted text-xs">It answers once the flow is published with this trigger.</p>}
      <h3 className="pt-2 font-medium">Headers</h3>
      <Code label="Headers" value={headers.join("\n")} />
      <p className="text-muted text-xs">Add an Idempotency-Key, and a repeat of the request makes no second run.</p>
      <div className="flex items-center justify-between pt-2">
        <h3 className="font-medium">Sample request</h3>
        <Choice label="What to send" value={body} options={bodies} onChange={setBody} />
      </div>
      <Code label="Sample request" value={sample.join(" \\\n  ")} />
    </section>
  );
}
