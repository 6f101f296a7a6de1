import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { useCan } from "@/api/queries";
import { startRun } from "@/api/trace";
import type { RunRequest } from "@/api/types";
import { useVariables } from "@/chat/Variables";
import { ProblemList } from "@/definition/Problems";
import { hasErrors, testRequest, useDraft } from "@/definition/useDraft";
import { Fields } from "@/forms/Fields";
import { Form } from "@/forms/Form";
import { Insertables } from "@/forms/Insert";
import type { Schema } from "@/forms/schema";
import { encodeFile } from "@/lib/files";
import { asObject, type JsonObject } from "@/lib/json";
import { Button } from "@/ui/Button";
import { FileList, FilePicker } from "@/ui/FilePicker";
import { Failure } from "@/ui/Notice";

export type WithFiles = { files: File[]; onFiles: (files: File[]) => void };

type Props = WithFiles & {
  /** The one node to try. */
  node?: string;
  /** The request's input, metadata and sample. */
  given: JsonObject;
  onChange: (given: JsonObject) => void;
  onRun: (id: string) => void;
  children?: ReactNode;
};

const input = { "x-common": true };
const metadata = { type: "object", description: "Values for {{metadata.NAME}}." };
const sample = { title: "Earlier values", description: "What the node finds: nodes, scratchpad, context, item, args and error." };
const noValues = () => [];

/** Starts a test of the draft, or of one of its nodes. */
export function TestForm({ node, given, onChange, files, onFiles, onRun, children }: Props) {
  const { draft, value, problems, saving } = useDraft();
  const variables = useVariables(draft.key, value);
  const builds = useCan("build");
  const start = useMutation({
    async mutationFn() {
      const request = { ...testRequest(draft, builds), node, variables: variables.values };
      onRun((await startRun({ ...request, ...(given as Partial<RunRequest>), files: await Promise.all(files.map(encodeFile)) })).id);
    },
  });
  const schema: Schema = { type: "object", properties: { input, metadata, ...(node && { sample }) } };
  const broken = builds && saving === "saved" && hasErrors(problems);
  return (
    <div className="space-y-3">
      <Insertables value={noValues}>
        <Form id={`test/${draft.key}/${node}`} schema={schema} value={given} onChange={(next) => onChange(asObject(next))}>
          <Fields only={node ? ["input", "metadata"] : undefined} common={["input"]} />
          {children}
        </Form>
        {variables.fields}
      </Insertables>
      <FileList files={files} onRemove={(i) => onFiles(files.toSpliced(i, 1))} />
      <div className="flex flex-wrap gap-2">
        <Button look="primary" icon={Play} disabled={broken} busy={start.isPending} onClick={() => start.mutate()}>
          {node ? "Run this node" : "Run test"}
        </Button>
        <FilePicker onFiles={(more) => onFiles([...files, ...more])}>Add files</FilePicker>
      </div>
      {broken ? (
        <div className="space-y-1 text-xs">
          <p className="font-medium">Fix this before you test:</p>
          <ProblemList />
        </div>
      ) : (
        <Failure error={start.error} />
      )}
    </div>
  );
}
