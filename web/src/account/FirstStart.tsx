import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { Check, Cpu } from "lucide-react";
import { useState } from "react";
import { definitionQuery, definitionsQuery, useCan, usePublished } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { pageOf } from "@/definition/kinds";
import { applyTemplate, Cards, useTemplates } from "@/definition/Templates";
import { cn } from "@/lib/cn";
import { getAt } from "@/lib/json";
import { freeName } from "@/lib/names";
import { Verdict } from "@/settings/ModelTest";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Empty, Page } from "@/ui/Page";
import { toast } from "@/ui/toast";
import { AskForm } from "./AskForm";
import { ConnectModel } from "./ConnectModel";
import { makeDefault } from "./connect";
import { answers } from "./models";

const Steps = ({ at }: { at: number }) => (
  <ol aria-label="Steps" className="flex flex-wrap gap-x-5 gap-y-2">
    {["Connect a model", "Choose a template", "Chat"].map((step, i) => (
      <li
        key={step}
        aria-current={i === at ? "step" : undefined}
        className={cn("flex items-center gap-2", i === at ? "font-medium" : "text-muted")}
      >
        <span className={cn("grid size-6 place-items-center rounded-full text-xs", i <= at ? "bg-accent text-on-accent" : "bg-subtle")}>
          {i < at ? <Check size={14} aria-label="Done" /> : i + 1}
        </span>
        <span className={cn(i !== at && "max-sm:sr-only")}>{step}</span>
      </li>
    ))}
  </ol>
);

function ChooseTemplate({ taken }: { taken: Schemas["Summary"][] }) {
  const navigate = useNavigate();
  const templates = useTemplates();
  const [choice, setChoice] = useState<string>();
  const chosen = templates.find(({ name }) => name === choice) ?? templates[0];
  const create = async () => {
    if (!chosen) return;
    const names = taken.filter((def) => def.kind === chosen.kind).map((def) => def.name);
    const made = await applyTemplate(chosen.name, freeName(chosen.name, names));
    await navigate({ to: pageOf(made), search: { tab: made.kind === "agent" ? "test" : undefined } });
  };
  return (
    <AskForm action="Create and try it" onSubmit={create}>
      <Cards label="Start from" options={templates} value={chosen?.name ?? ""} onChange={setChoice} />
    </AskForm>
  );
}

/** For a project whose models came another way, such as from files. */
function NoDefault() {
  const admin = useCan("admin");
  const first = usePublished("model").find(answers)?.name;
  const { data } = useQuery(definitionQuery({ kind: "settings", name: "project" }));
  if (!first || data === undefined || getAt(data?.spec, ["models", "chat"])) return null;
  const use = (
    <Button small onClick={() => makeDefault(first).catch(toast)}>
      Use {first}
    </Button>
  );
  return (
    <Notice tone="warn" action={admin && use}>
      Templates need a default model, and this project has none. {!admin && "Ask an admin to choose one."}
    </Notice>
  );
}

/** From an empty project to a first answer. Its step follows from what is published, so a reload loses none. */
export default function FirstStart() {
  const admin = useCan("admin");
  const builds = useCan("build");
  const models = usePublished("model");
  const connected = models.some(answers);
  const [fitness, setFitness] = useState<Schemas["Fitness"]>();
  const definitions = useQuery(definitionsQuery);
  if (definitions.data && !(connected ? builds : admin)) {
    return (
      <Empty icon={Cpu} title="Someone else sets this project up">
        Ask an admin to connect a model, and a builder to make an agent.
      </Empty>
    );
  }
  return (
    <Loaded query={definitions}>
      {(all) => (
        <Page
          title={connected ? "Choose a template" : "Connect a model"}
          about={connected ? "Each one works as it is, and you can change all of it." : "Your agents need one to answer."}
          nav={<Steps at={connected ? 1 : 0} />}
          className="max-w-3xl"
        >
          {fitness && <Verdict fitness={fitness} />}
          {!fitness && <NoDefault />}
          <div className="card p-4 md:p-5">
            {connected ? (
              <ChooseTemplate taken={all} />
            ) : (
              <ConnectModel
                name={freeName(
                  "main",
                  models.map(({ name }) => name),
                )}
                onTested={setFitness}
              />
            )}
          </div>
          <Link to="/agents" className="link self-center">
            Skip this
          </Link>
        </Page>
      )}
    </Loaded>
  );
}
