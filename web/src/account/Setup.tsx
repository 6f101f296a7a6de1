import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { projectUrl, root } from "@/lib/place";
import { buttonClass } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { AskEmail, AskForm, AskName, AskNewPassword, blameAccount } from "./AskForm";
import { Card } from "./Card";
import { NeedsLink } from "./SignIn";
import { setupQuery, useLinkToken } from "./session";

export default function Setup() {
  const token = useLinkToken();
  const setUp = async (account: { name: string; email: string; password: string }) => {
    await api.post("/setup", { body: { ...account, token } });
    location.replace(projectUrl("default"));
  };
  return (
    <Loaded query={useQuery(setupQuery)}>
      {({ needed }) =>
        !needed ? (
          <Card title="This server is set up" about="The link has done its work. Anyone else needs an invitation.">
            <a href={root} className={`${buttonClass("primary")} w-full`}>
              Open the console
            </a>
          </Card>
        ) : !token ? (
          <NeedsLink />
        ) : (
          <Card title="Welcome to Beadle" about="Make the first account. It owns this server's first project, and is kept only here.">
            <AskForm action="Create account" blame={blameAccount} onSubmit={setUp}>
              <AskName />
              <AskEmail />
              <AskNewPassword />
            </AskForm>
          </Card>
        )
      }
    </Loaded>
  );
}
