import { useQuery } from "@tanstack/react-query";
import { Navigate } from "@tanstack/react-router";
import { definitionsQuery, useCan } from "@/api/queries";
import { Loaded } from "@/ui/Loaded";
import { answers } from "./models";

/** Leads to what the user most likely came for. */
export default function Home() {
  const builds = useCan("build");
  const admin = useCan("admin");
  return (
    <Loaded query={useQuery(definitionsQuery)}>
      {(all) => {
        const hasModel = all.some(answers);
        const empty = all.every((def) => def.kind === "model" || def.kind === "settings");
        const begins = hasModel ? builds && empty : admin;
        return <Navigate to={begins ? "/start" : builds ? "/agents" : "/chat"} replace />;
      }}
    </Loaded>
  );
}
