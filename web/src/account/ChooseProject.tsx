import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Schemas } from "@/api/types";
import { project, projectUrl } from "@/lib/place";
import { Button, buttonClass } from "@/ui/Button";
import { Loaded, Loading } from "@/ui/Loaded";
import { toast } from "@/ui/toast";
import { Card } from "./Card";
import { lastProject, projectsQuery, signOut } from "./session";

/** For an address with no project, goes to the last one used. For one that is not the user's, offers theirs. */
export function ChooseProject({ me }: { me: Schemas["Me"] }) {
  const query = useQuery(projectsQuery);
  const ids = query.data?.map(({ id }) => id) ?? [];
  const usual = project ? undefined : [lastProject(), me.project, ...ids].find((id) => id && ids.includes(id));
  useEffect(() => {
    if (usual) location.replace(projectUrl(usual));
  }, [usual]);
  if (usual) return <Loading />;
  return (
    <Loaded query={query}>
      {() => (
        <Card
          title={project ? `You are not a member of the project ${project}` : "You are in no project yet"}
          about={`Ask an admin to invite ${me.user?.email}, and open the link that they send.`}
        >
          <div className="grid gap-2">
            {ids.map((id) => (
              <a key={id} href={projectUrl(id)} className={buttonClass()}>
                Open {id}
              </a>
            ))}
            <Button look="quiet" onClick={() => signOut().catch(toast)}>
              Sign out
            </Button>
          </div>
        </Card>
      )}
    </Loaded>
  );
}
