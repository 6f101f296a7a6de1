import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Cpu } from "lucide-react";
import { definitionsQuery, useCan, useSettings } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { DefinitionList, NewButton } from "@/definition/DefinitionList";
import { humanise } from "@/lib/format";
import { asObject, asText } from "@/lib/json";
import { buttonClass } from "@/ui/Button";
import { Empty } from "@/ui/Page";
import { Frame } from "./Frame";
import { TestButton } from "./ModelTest";
import { tiers } from "./project";
import { Summary } from "./Summary";

const test = { cell: (def: Schemas["Summary"]) => def.version > 0 && <TestButton small name={def.name} /> };

export default function Models() {
  const admin = useCan("admin");
  const builds = useCan("build");
  const none = useQuery(definitionsQuery).data?.every((def) => def.kind !== "model");
  const chosen = asObject(useSettings().models);
  const jobs = [...new Set(["chat", ...tiers, ...Object.keys(chosen)])];
  const connect = (
    <Link to="/start" className={buttonClass("primary")}>
      Connect a model
    </Link>
  );
  return (
    <Frame about="To change provider, edit a model: the agents that use it go on." actions={admin && !none && <NewButton kind="model" />}>
      {none ? (
        <Empty icon={Cpu} title="No models yet" action={admin && connect}>
          No agent can answer without one. {!admin && "Ask an admin to connect the first."}
        </Empty>
      ) : (
        <>
          <DefinitionList kind="model" columns={builds ? [test] : []} />
          <Summary
            title="Defaults and tiers"
            about="The model for each job, where a definition names none."
            tab="models"
            rows={jobs.map((job) => [humanise(job), asText(chosen[job]) || (job === "chat" ? "Not set" : "As for chat")])}
          />
        </>
      )}
    </Frame>
  );
}
