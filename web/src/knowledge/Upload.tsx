import { useMutation } from "@tanstack/react-query";
import { FolderOpen, UploadCloud } from "lucide-react";
import { useEffect, useState } from "react";
import { apiUrl, hasStatus, send } from "@/api/client";
import { refresh } from "@/api/queries";
import { cn } from "@/lib/cn";
import { formatCount, formatSize, plural } from "@/lib/format";
import { Button } from "@/ui/Button";
import { FilePicker } from "@/ui/FilePicker";
import { Fold } from "@/ui/Fold";
import { Failure, Notice } from "@/ui/Notice";
import { toast } from "@/ui/toast";
import { batches, chosen, dropped, type Named } from "./files";
import { LabelFields, type Labels, lines } from "./labels";

/** A little under what the server takes in one request. A browser would report its refusal as a lost connection. */
const mostBytes = 250_000_000;

function post(base: string, files: Named[], labels: Labels) {
  const body = new FormData();
  for (const [field, text] of Object.entries(labels)) if (lines(text).length > 0) body.append(field, JSON.stringify(lines(text)));
  for (const { name, file } of files) {
    if (file.size > mostBytes) throw new Error(`It has ${formatSize(file.size)}, and the limit is ${formatSize(mostBytes)}.`);
    // A form would write a quotation mark as %22, which the server cannot tell from that text.
    body.append("file", file, name.replaceAll('"', "”"));
  }
  // A newer file must not be open to everyone just because its readers were not typed again.
  return send(new Request(apiUrl(`/knowledge/${base}/documents?keep_labels=true`), { method: "POST", body }));
}

/** Takes files and folders for a base, by a drop or from the chooser. */
export function Upload({ base }: { base: string }) {
  const [labels, setLabels] = useState<Labels>({ tags: "", acl: "" });
  const [over, setOver] = useState(false);
  const [left, setLeft] = useState(0);
  const [refused, setRefused] = useState<(Named & { cause: string })[]>([]);
  const upload = useMutation({
    scope: { id: `upload/${base}` },
    mutationFn: async ({ files, given }: { files: Named[]; given: Labels }) => {
      for (const batch of batches(files)) {
        const note = (some: Named[]) => (error: Error) =>
          setRefused((before) => [...before, ...some.map((named) => ({ ...named, cause: error.message }))]);
        const attempt = async (some: Named[]) => post(base, some, given);
        // One bad name refuses a whole request, so then each goes alone.
        await attempt(batch).catch(async (error: Error) => {
          if (batch.length === 1 || !hasStatus(error, 422)) return note(batch)(error);
          for (const one of batch) await attempt([one]).catch(note([one]));
        });
        setLeft((count) => count - batch.length);
        void refresh("knowledge");
      }
    },
  });
  const add = (files: Named[]) => {
    setRefused([]);
    setLeft((count) => count + files.length);
    upload.mutate({ files, given: labels });
  };
  const sending = left > 0;
  useEffect(() => {
    if (!sending) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [sending]);

  const again = (
    <Button small onClick={() => add(refused)}>
      Try again
    </Button>
  );
  return (
    <div className="space-y-2">
      <section
        aria-label="Add documents"
        className={cn(
          "flex flex-col items-center gap-2 rounded-xl border-2 border-edge border-dashed bg-surface p-5 text-center",
          over && "border-accent bg-accent-soft",
        )}
        onDragOver={(event) => {
          event.preventDefault();
          setOver(true);
        }}
        onDragLeave={() => setOver(false)}
        onDrop={(event) => {
          event.preventDefault();
          setOver(false);
          dropped(event.dataTransfer).then(add, toast);
        }}
      >
        <UploadCloud size={22} className="text-accent" />
        <p className="font-medium">Drop files or folders here</p>
        <p className="text-muted text-xs">
          PDF, Word, Excel, PowerPoint, HTML, mail, text, CSV and images. A file replaces the one of its name.
        </p>
        <div className="flex flex-wrap justify-center gap-2">
          <FilePicker onFiles={(files) => add(chosen(files))}>Choose files</FilePicker>
          <FilePicker folder icon={FolderOpen} onFiles={(files) => add(chosen(files))}>
            Choose a folder
          </FilePicker>
        </div>
      </section>
      <Fold title={`Tags and access for the next files${lines(labels.tags + labels.acl).length > 0 ? " (set)" : ""}`}>
        <LabelFields labels={labels} onChange={setLabels} />
      </Fold>
      {sending && <Notice tone="info">Sending {plural(left, "file")}. Keep this page open.</Notice>}
      {refused.length > 0 && (
        <Failure
          action={again}
          error={[
            `${formatCount(refused.length)} could not be sent.`,
            ...refused.slice(0, 10).map(({ name, cause }) => `${name}: ${cause}`),
          ].join("\n")}
        />
      )}
    </div>
  );
}
