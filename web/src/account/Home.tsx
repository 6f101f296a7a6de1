import { useQuery } from "@tanstack/react-query";
import { Navigate } from "@tanstack/react-router";
import { definitionsQuery, useCan } from "@/api/queries";
import { Loaded } from "@/ui/Loaded";

/** Leads to what the user most likely came for. */
export default function Home() {
  const builds = useCan("build");
  const admin = useCan("admin");
  return (
    <Loaded query={useQuery(definitionsQuery)}>
      {(all) => {
        const hasModel = all.some((def) => def.kind === "model" && def.version > 0);
        const empty = all.every((def) => def.kind === "model" || def.kind === "settings");
        const begins = hasModel ? builds && empty : admin;
        return <Navigate to={begins ? "/start" : builds ? "/agents" : "/chat"} replace />;
      }}
    </Loaded>
  );
}
