import type { Schemas } from "@/api/types";
import { asText } from "@/lib/json";
import { FileList } from "@/ui/FilePicker";

/** The message that began a turn, with its files. */
export function Question({ run: { input, files } }: { run: Pick<Schemas["RunRecord"], "input" | "files"> }) {
  const message = asText(input);
  return (
    <div className="ml-auto flex max-w-[85%] flex-col items-end gap-1.5">
      {message && <p className="whitespace-pre-wrap rounded-2xl rounded-br-md bg-accent-soft px-3.5 py-2 wrap-anywhere">{message}</p>}
      <FileList files={files ?? []} />
    </div>
  );
}
