import { useQuery } from "@tanstack/react-query";
import { lazy, type ReactNode, Suspense, useEffect, useRef, useState } from "react";
import { hasStatus, signedOut } from "@/api/client";
import { meQuery, refresh } from "@/api/queries";
import { project } from "@/lib/place";
import { storeFor } from "@/lib/stored";
import { Loaded, Loading } from "@/ui/Loaded";
import { ChooseProject } from "./ChooseProject";
import { SignInPage } from "./SignIn";
import { here, rememberProject } from "./session";

const Setup = lazy(() => import("./Setup"));
const Join = lazy(() => import("./Join"));

/** Shows its children only to a member of the page's project. */
export function Gate({ children }: { children: ReactNode }) {
  const page = here();
  return (
    <Suspense fallback={<Loading />}>{page === "/setup" ? <Setup /> : page === "/join" ? <Join /> : <Member>{children}</Member>}</Suspense>
  );
}

function Member({ children }: { children: ReactNode }) {
  const me = useQuery(meQuery);
  useEffect(() => {
    const ask = () => void refresh("me");
    addEventListener(signedOut, ask);
    return () => removeEventListener(signedOut, ask);
  }, []);

  // The query forgets its error while it asks again, as it does when the window regains focus. The form must outlast that.
  const [out, setOut] = useState(false);
  const outNow = !me.isSuccess && (out || hasStatus(me.error, 401));
  if (outNow !== out) setOut(outNow);

  // Another tab may sign in as someone else, who must not inherit this page's drafts and answers.
  const first = useRef<string>(undefined);
  const name = me.data?.name;
  useEffect(() => {
    first.current ??= name;
    if (name !== first.current) location.reload();
  }, [name]);

  if (outNow) return <SignInPage ended={me.data !== undefined} />;
  return (
    <Loaded query={me}>
      {(caller) => {
        if (!project || !caller.project) return <ChooseProject me={caller} />;
        storeFor(first.current ?? caller.name);
        rememberProject(project);
        return children;
      }}
    </Loaded>
  );
}
