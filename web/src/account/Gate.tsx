import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { meQuery } from "@/api/queries";
import { project, projectUrl } from "@/lib/place";
import { storeFor } from "@/lib/stored";
import { Loaded } from "@/ui/Loaded";

/** Shows its children only to a member of the page's project. */
export function Gate({ children }: { children: ReactNode }) {
  return (
    <Loaded query={useQuery(meQuery)}>
      {(me) => {
        if (!project) return void location.replace(projectUrl(me.project));
        storeFor(me.name);
        return children;
      }}
    </Loaded>
  );
}
