import { useQuery } from "@tanstack/react-query";
import { api, hasStatus } from "@/api/client";
import type { Schemas } from "@/api/types";
import { projectUrl, root } from "@/lib/place";
import { buttonClass } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { AskEmail, AskForm, AskName, AskNewPassword, blameAccount } from "./AskForm";
import { Card } from "./Card";
import { aboutRole } from "./roles";
import { SignInForm, SingleSignOn } from "./SignIn";
import { useLinkToken } from "./session";

/** Holds the token while the browser is at the identity provider, which must not learn it. */
const kept = `beadle:${root}:invitation`;

async function lookUp(invitation: string) {
  const [offer, me] = await Promise.all([
    api.post("/invitations/look-up", { body: { invitation } }),
    api.get("/me").catch((error: unknown) => (hasStatus(error, 401) ? undefined : Promise.reject(error))),
  ]);
  return { offer, signedIn: me?.user?.email };
}

export default function Join() {
  const invitation = useLinkToken() || sessionStorage.getItem(kept) || "";
  const query = useQuery({ queryKey: ["invitation", invitation], queryFn: () => lookUp(invitation), staleTime: "static" });
  if (hasStatus(query.error, 404)) {
    return (
      <Card title="This invitation does not work" about="It was used, expired or withdrawn, or the link is cut short. Ask for another.">
        <a href={root} className={`${buttonClass()} w-full`}>
          Open the console
        </a>
      </Card>
    );
  }
  return <Loaded query={query}>{(found) => <Offer invitation={invitation} {...found} />}</Loaded>;
}

function Offer({ invitation, offer, signedIn }: { invitation: string; offer: Schemas["Offer"]; signedIn?: string }) {
  const { email, project, role } = offer;
  const enter = () => {
    sessionStorage.removeItem(kept);
    location.replace(projectUrl(project));
  };
  const accept = () => api.post("/me/projects", { body: { invitation } }).then(enter);
  const signUp = ({ name, password }: Record<"name" | "email" | "password", string>) =>
    api.post("/sign-up", { body: { invitation, name, password } }).then(enter);
  return (
    <Card title={`Join the project ${project}`} about={`${email} is invited as ${role}. ${aboutRole(role) ?? ""}`}>
      {signedIn === email ? (
        <AskForm action="Join" onSubmit={accept} />
      ) : (
        <>
          {signedIn && <Notice tone="warn">You are signed in as {signedIn}. Going on changes this browser to the invited account.</Notice>}
          <SingleSignOn onLeave={() => sessionStorage.setItem(kept, invitation)} />
          {offer.has_account ? (
            <SignInForm email={email} action="Sign in and join" onDone={accept} />
          ) : (
            <AskForm action="Create account and join" blame={blameAccount} onSubmit={signUp}>
              <AskName />
              <AskEmail value={email} readOnly />
              <AskNewPassword />
            </AskForm>
          )}
        </>
      )}
    </Card>
  );
}
