import { useMemo } from "react";
import { useTrace } from "@/api/trace";
import { useDraft } from "@/definition/useDraft";
import { useStored } from "@/lib/stored";
import { resultsOf, type Tested } from "./values";

/** The last test's run, and the name that each step which has since been renamed had in it. */
type LastTest = { run: string; was: Record<string, string> };

export function useLastTest() {
  const [last, setLast] = useStored<LastTest>(`tested/${useDraft().draft.key}`);
  const trace = useTrace(last?.run);
  const results = useMemo(() => resultsOf(trace.steps), [trace.steps]);
  const earlier = (name: string) => new Map(Object.entries(last?.was ?? {})).get(name) ?? name;
  const tested: Tested = (name) => (Object.hasOwn(results, earlier(name)) ? results[earlier(name)] : undefined);
  return {
    trace,
    tested,
    began: (run: string) => setLast({ run, was: {} }),
    renamed: (from: string, to: string) => last && setLast({ ...last, was: { ...last.was, [to]: earlier(from) } }),
  };
}
