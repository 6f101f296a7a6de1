import { FolderOpen, UploadCloud } from "lucide-react";
import { useState } from "react";
import { cn } from "@/lib/cn";
import { formatCount, plural } from "@/lib/format";
import { Button } from "@/ui/Button";
import { FilePicker } from "@/ui/FilePicker";
import { Fold } from "@/ui/Fold";
import { Failure, Notice } from "@/ui/Notice";
import { toast } from "@/ui/toast";
import { chosen, dropped, type Named } from "./files";
import { LabelFields, type Labels, lines } from "./labels";
import { dismiss, retry, upload, useUploads } from "./uploads";

/** Takes files and folders for a base, by a drop or from the chooser. */
export function Upload({ base }: { base: string }) {
  const [labels, setLabels] = useState<Labels>({ tags: "", acl: "" });
  const [over, setOver] = useState(false);
  const { left, refused } = useUploads(base);
  const add = (files: Named[]) => (files.length > 0 ? upload(base, files, labels) : toast(new Error("That holds no documents.")));
  const again = (
    <div className="flex shrink-0 gap-1">
      <Button small onClick={() => retry(base)}>
        Try again
      </Button>
      <Button small look="quiet" onClick={() => dismiss(base)}>
        Dismiss
      </Button>
    </div>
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
      {left > 0 && <Notice tone="info">Sending {plural(left, "file")}. Keep this tab open.</Notice>}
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
