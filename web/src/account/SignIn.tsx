import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { api, apiUrl } from "@/api/client";
import { root } from "@/lib/place";
import { buttonClass } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Failure } from "@/ui/Notice";
import { Ask, AskEmail, AskForm, blameAccount } from "./AskForm";
import { Card } from "./Card";
import { here, setupQuery } from "./session";

/** Why single sign-on failed, which the server leaves in a cookie for this page to show once. */
const singleSignOnError = decodeURIComponent(document.cookie.match(/(?:^|; )beadle-sign-in-error=([^;]*)/)?.[1] ?? "");
// biome-ignore lint/suspicious/noDocumentCookie: the cookie store is missing over plain HTTP
if (singleSignOnError) document.cookie = `beadle-sign-in-error=; Path=${root}; Max-Age=0`;

/** Leads to the identity provider, if the server has one, and back to this page. */
export function SingleSignOn({ onLeave }: { onLeave?: () => void }) {
  if (!useQuery(setupQuery).data?.oidc) return null;
  const start = apiUrl(`/oidc/start?${new URLSearchParams({ return: here() + location.search })}`);
  return (
    <div className="space-y-3">
      <Failure error={singleSignOnError} />
      <a href={start} onClick={onLeave} className={`${buttonClass()} w-full`}>
        <KeyRound size={16} /> Continue with single sign-on
      </a>
      <div className="flex items-center gap-3 text-muted text-xs before:flex-1 before:border-line before:border-t after:flex-1 after:border-line after:border-t">
        or
      </div>
    </div>
  );
}

export function SignInForm({ email, action, onDone }: { email?: string; action: string; onDone: () => unknown }) {
  const signIn = async (body: { email: string; password: string }) => {
    await api.post("/sessions", { body });
    await onDone();
  };
  return (
    <AskForm action={action} blame={{ email: blameAccount.email, password: /password is wrong|wrong passwords/ }} onSubmit={signIn}>
      <AskEmail defaultValue={email} readOnly={!!email} autoFocus={!email} />
      <Ask name="password" label="Password" type="password" autoComplete="current-password" />
    </AskForm>
  );
}

export const NeedsLink = () => (
  <Card title="Set up Beadle" about="This server has no account yet.">
    <p>
      To make the first, open the link that <code className="font-mono">beadle serve</code> printed when it started. It has{" "}
      <code className="font-mono">/setup#</code> in it, and each start prints a new one.
    </p>
  </Card>
);

/** Stands in place of the page that was asked for, whose address therefore stays. */
export function SignInPage({ ended }: { ended: boolean }) {
  return (
    <Loaded query={useQuery(setupQuery)}>
      {({ needed }) =>
        needed ? (
          <NeedsLink />
        ) : (
          <Card title="Sign in" about={ended && "Your session has ended. Your drafts are kept."}>
            <SingleSignOn />
            <SignInForm action="Sign in" onDone={() => location.reload()} />
            <p className="text-muted text-xs">
              For an account, ask an admin to invite you. For a new password, ask whoever runs this server.
            </p>
          </Card>
        )
      }
    </Loaded>
  );
}
