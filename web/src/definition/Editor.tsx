import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import { SearchX } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useMemo } from "react";
import { schemaQuery, useCan } from "@/api/queries";
import { testable } from "@/evals/queries";
import { FormContext, useForm } from "@/forms/Form";
import { cn } from "@/lib/cn";
import { buttonClass } from "@/ui/Button";
import { CodeEditor } from "@/ui/CodeEditor";
import { Loaded } from "@/ui/Loaded";
import { Failure } from "@/ui/Notice";
import { Empty, useTitle } from "@/ui/Page";
import { Tabs, tabClass } from "@/ui/Tabs";
import { ConflictNotice } from "./Conflict";
import { Draft } from "./draft";
import { kindOf } from "./kinds";
import { ProblemList } from "./Problems";
import { Toolbar } from "./Toolbar";
import { DraftContext, useDraft } from "./useDraft";
import { useLagging } from "./useLagging";
import { Versions } from "./Versions";

const Checks = lazy(() => import("@/evals/Checks"));

export type Tab = {
  id: string;
  label: string;
  content: ReactNode;
  /** It stands beside the first tab and the YAML on a wide screen, and is a tab only on a narrow one. */
  beside?: boolean;
};

type Props = {
  kind: string;
  name: string;
  /** YAML and Versions follow these. Within them, useDraft and the form's fields work. */
  tabs: Tab[] | ((draft: ReturnType<typeof useDraft>) => Tab[]);
  /** Buttons before Publish. */
  actions?: ReactNode;
  /** The YAML to begin with if there is no such definition. */
  initial?: string;
};

/** Drafts stay open for the life of the page, so that one goes on saving after it is left. */
const drafts = new Map<string, Draft>();
addEventListener("pagehide", () => {
  for (const draft of drafts.values()) draft.keep();
});

async function open(kind: string, name: string, initial?: string) {
  const known = drafts.get(`${kind}/${name}`);
  const draft = known?.unsaved ? known : await Draft.open(kind, name, initial);
  if (draft) drafts.set(`${kind}/${name}`, draft);
  return draft;
}

/** The frame of every definition's page: its draft, tabs, problems, YAML, versions and publication. */
export function Editor({ kind, name, initial, ...frame }: Props) {
  useTitle(name);
  const queryFn = () => open(kind, name, initial);
  const opened = useQuery({ queryKey: ["draft", kind, name], queryFn, staleTime: "static", gcTime: 0, structuralSharing: false });
  const back = (
    <Link to={kindOf(kind).list} className={buttonClass()}>
      See {kindOf(kind).many.toLowerCase()}
    </Link>
  );
  return (
    <Loaded query={opened}>
      {(draft) =>
        draft ? (
          <DraftContext key={draft.key} value={draft}>
            <Frame {...frame} />
          </DraftContext>
        ) : (
          <Empty icon={SearchX} title={`There is no ${kindOf(kind).one} named ${name}`} action={back} />
        )
      }
    </Loaded>
  );
}

function useKeys(draft: Draft, readOnly: boolean) {
  useEffect(() => {
    const pressed = (event: KeyboardEvent) => {
      const typing = (event.target as Element).closest("input:not([type=checkbox]), textarea, [contenteditable], dialog");
      const key = event.key.toLowerCase();
      if (readOnly || typing || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
      event.preventDefault();
      (key === "y" || event.shiftKey ? draft.redo : draft.undo)();
    };
    addEventListener("keydown", pressed);
    addEventListener("focus", draft.refresh);
    return () => {
      removeEventListener("keydown", pressed);
      removeEventListener("focus", draft.refresh);
    };
  }, [draft, readOnly]);
}

const checks: Tab = {
  id: "evals",
  label: "Evals",
  content: (
    <Suspense>
      <Checks />
    </Suspense>
  ),
};

function Frame({ tabs: given, actions }: Pick<Props, "tabs" | "actions">) {
  const state = useDraft();
  const { draft, value, problems, syntaxError, refusal } = state;
  const own = Array.isArray(given) ? given : given(state);
  const schema = useSuspenseQuery(schemaQuery).data[draft.kind];
  const readOnly = !useCan(kindOf(draft.kind).admin ? "admin" : "build");
  const form = useMemo(
    () => ({ id: draft.key, schema: schema ?? {}, value, set: draft.set, problems, readOnly }),
    [draft, schema, value, problems, readOnly],
  );
  useKeys(draft, readOnly);

  const yaml: Tab = { id: "yaml", label: "YAML", content: <Yaml /> };
  const tabs: Tab[] = [
    ...own,
    ...(testable.includes(draft.kind) ? [checks] : []),
    yaml,
    { id: "versions", label: "Versions", content: <Versions /> },
  ];
  const { tab: wanted } = useSearch({ strict: false }) as { tab?: string };
  const chosen = tabs.find(({ id }) => id === wanted) ?? own[0] ?? yaml;
  // Forms show the last text that could be read, and would undo what was typed since.
  const tab = syntaxError && chosen.id !== "versions" && !chosen.beside ? yaml : chosen;
  const main = tab.beside ? (own[0] ?? yaml) : tab;
  const side = main === own[0] || main === yaml ? own.find(({ beside }) => beside) : undefined;
  return (
    <FormContext value={form}>
      <div className="flex h-full flex-col">
        <div className="bg-surface">
          <Toolbar actions={actions} />
          <Tabs label="Parts" className="px-1">
            {tabs.map(({ id, label, beside }) => (
              <Link
                key={id}
                to="."
                search={{ tab: id }}
                replace
                activeProps={{}}
                aria-current={id === tab.id ? "page" : undefined}
                className={cn(tabClass, beside && "lg:hidden", id === main.id && "lg:border-accent lg:text-ink")}
              >
                {label}
              </Link>
            ))}
          </Tabs>
          <ConflictNotice />
          <Failure error={refusal} className="rounded-none" />
        </div>
        <div className="flex min-h-0 flex-1">
          <div key={main.id} className={cn("relative min-w-0 flex-1 overflow-y-auto", tab.beside && "max-lg:hidden")}>
            {main.content}
          </div>
          {side && (
            <aside
              aria-label={side.label}
              className={cn("min-w-0 bg-surface max-lg:flex-1 lg:w-[42%] lg:max-w-xl lg:border-l", !tab.beside && "max-lg:hidden")}
            >
              {side.content}
            </aside>
          )}
        </div>
      </div>
    </FormContext>
  );
}

function Yaml() {
  const { draft, source, problems, syntaxError } = useDraft();
  const [text, setText, flush] = useLagging(source, (text) => draft.setSource(text, "yaml"));
  const change = useForm().readOnly ? undefined : setText;
  return (
    <div className="flex h-full flex-col gap-3 p-4" onBlurCapture={flush}>
      <CodeEditor label="YAML" language="yaml" value={text} onChange={change} marks={problems} className="min-h-40 flex-1" />
      <div className="max-h-40 shrink-0 space-y-2 overflow-y-auto">
        {syntaxError && <p className="text-muted">The forms come back when this can be read as YAML.</p>}
        <ProblemList />
      </div>
    </div>
  );
}

/** A column of sections, for a tab that is a form. */
export const Column = ({ children }: { children: ReactNode }) => <div className="mx-auto max-w-3xl space-y-4 p-4 md:p-6">{children}</div>;
