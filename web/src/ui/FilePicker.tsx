import { Paperclip, X } from "lucide-react";
import { type ComponentProps, useRef } from "react";
import { formatSize } from "@/lib/format";
import { Button, IconButton } from "./Button";

type Props = Omit<ComponentProps<typeof Button>, "onClick"> & { onFiles: (files: File[]) => void; one?: boolean; folder?: boolean };

/** A button that opens the browser's chooser. */
export function FilePicker({ onFiles, one, folder, ...button }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={Paperclip} onClick={() => input.current?.click()} {...button} />
      <input
        ref={input}
        type="file"
        hidden
        multiple={!one}
        {...(folder && { webkitdirectory: "" })}
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = ""; // so that the same file can be chosen again
        }}
      />
    </>
  );
}

export function FileList({ files, onRemove }: { files: { name: string; size?: number }[]; onRemove?: (index: number) => void }) {
  if (files.length === 0) return null;
  return (
    <ul aria-label="Files" className="flex flex-wrap gap-1.5">
      {files.map(({ name, size }, i) => (
        <li key={i} className="flex h-7 max-w-full items-center gap-1.5 rounded-lg border bg-surface pl-2 text-xs">
          <Paperclip size={12} className="shrink-0 text-muted" />
          <span className="truncate">{name}</span>
          <span className="shrink-0 text-muted last:pr-2">{size ? formatSize(size) : ""}</span>
          {onRemove && <IconButton small icon={X} label={`Remove ${name}`} onClick={() => onRemove(i)} />}
        </li>
      ))}
    </ul>
  );
}
