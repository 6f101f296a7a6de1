import { Link } from "@tanstack/react-router";
import { Rocket } from "lucide-react";
import { useState } from "react";
import { apiUrl } from "@/api/client";
import { useDraft } from "@/definition/useDraft";
import { project, projectUrl } from "@/lib/place";
import { RecentRuns } from "@/runs/RecentRuns";
import { Choice } from "@/ui/Choice";
import { Code } from "@/ui/Code";
import { Empty, Section } from "@/ui/Page";
import { argumentsSchema } from "./ArgumentsForm";
import { examples, sample } from "./examples";
import { ToolForm } from "./ToolForm";

export function Run() {
  const { draft, published, changed } = useDraft();
  const [language, setLanguage] = useState<keyof ReturnType<typeof examples>>("curl");
  if (!published) {
    return (
      <Empty icon={Rocket} title="Publish this tool first">
        It then gets a form with a link to share, and can be called from the API and by agents.
      </Empty>
    );
  }
  const { name } = draft;
  const calls = examples(apiUrl("/runs"), `tool/${name}`, sample(argumentsSchema(published.spec, published.parameters)));
  const languages = (Object.keys(calls) as (typeof language)[]).map((key) => [key, key] as const);
  const open = (
    <Link to="/tools/$name/form" params={{ name }} className="link shrink-0">
      Open the form
    </Link>
  );
  return (
    <div className="mx-auto grid max-w-6xl items-start gap-4 p-4 md:p-6 lg:grid-cols-[2fr_3fr]">
      <Section title="Form" about={`It runs version ${published.version}${changed ? ", not your draft" : ""}.`} className="min-w-0">
        <ToolForm tool={published} />
      </Section>
      <div className="min-w-0 space-y-4">
        <Section title="Link" about="Any member of the project can use the form, after signing in." action={open}>
          <Code label="Link to the form" value={projectUrl(project ?? "", `/tools/${name}/form`)} />
        </Section>
        <Section
          title="API"
          about="Make a key in Settings."
          action={<Choice label="Language" value={language} options={languages} onChange={setLanguage} />}
        >
          <Code label="Example" value={calls[language]} />
        </Section>
        <Section title="Recent runs">
          <RecentRuns target={`tool/${name}`} />
        </Section>
      </div>
    </div>
  );
}
