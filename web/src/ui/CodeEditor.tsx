import { lazy, Suspense } from "react";
import type { CodeMirrorProps } from "./CodeMirror";
import { Loading } from "./Loaded";

const CodeMirror = lazy(() => import("./CodeMirror"));

/** An editor of YAML or JSON, loaded on demand. */
export const CodeEditor = (props: CodeMirrorProps) => (
  <Suspense fallback={<Loading />}>
    <CodeMirror {...props} />
  </Suspense>
);
