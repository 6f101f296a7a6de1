import { useQuery } from "@tanstack/react-query";
import { Link, useLocation, useParams } from "@tanstack/react-router";
import { definitionsQuery } from "@/api/queries";
import { DefinitionsPage } from "@/definition/DefinitionList";
import { isKnown, kindOf } from "@/definition/kinds";
import { Tabs, tabClass } from "@/ui/Tabs";

/** Agents, and the lists of what they are built from. */
export default function AgentsPage() {
  const others = useQuery(definitionsQuery)
    .data?.map((def) => def.kind)
    .filter((kind) => !isKnown(kind));
  const kinds = ["agent", "prompt", "persona", "guardrail", ...new Set(others)];
  const path = useLocation().pathname;
  const kind = useParams({ strict: false }).kind ?? (path.startsWith("/prompts") ? "prompt" : "agent");
  const nav = (
    <Tabs label="Kinds">
      {kinds.map(kindOf).map(({ list, many }) => (
        <Link key={list} to={list} className={tabClass}>
          {many}
        </Link>
      ))}
    </Tabs>
  );
  return <DefinitionsPage kind={kind} nav={nav} />;
}
