import { useSyncExternalStore } from "react";
import { apiUrl, hasStatus, send } from "@/api/client";
import { refresh } from "@/api/queries";
import { formatSize, plural } from "@/lib/format";
import { toast } from "@/ui/toast";
import { batches, type Named } from "./files";
import { type Labels, lines } from "./labels";

/** A little under what the server takes in one request. A browser would report its refusal as a lost connection. */
const mostBytes = 250_000_000;

async function post(base: string, files: Named[], labels: Labels) {
  const body = new FormData();
  for (const [field, text] of Object.entries(labels)) if (lines(text).length > 0) body.append(field, JSON.stringify(lines(text)));
  for (const { name, file } of files) {
    if (file.size > mostBytes) throw new Error(`It has ${formatSize(file.size)}, and the limit is ${formatSize(mostBytes)}.`);
    // A form would write a quotation mark as %22, which the server cannot tell from that text.
    body.append("file", file, name.replaceAll('"', "”"));
  }
  // A newer file must not be open to everyone just because its readers were not typed again.
  await send(new Request(apiUrl(`/knowledge/${base}/documents?keep_labels=true`), { method: "POST", body }));
}

/** A refused file keeps its labels, so that another try cannot open it to more readers. */
type Progress = { left: number; refused: (Named & { cause: string; labels: Labels })[] };

/** Uploads go on, and are remembered, while other pages of the console are open. */
const bases = new Map<string, Progress>();
const nothing: Progress = { left: 0, refused: [] };
const of = (base: string) => bases.get(base) ?? nothing;
const listeners = new Set<() => void>();
let queue = Promise.resolve();

addEventListener("beforeunload", (event) => [...bases.values()].some(({ left }) => left > 0) && event.preventDefault());

function show(base: string, change: Partial<Progress>) {
  bases.set(base, { ...of(base), ...change });
  for (const listener of listeners) listener();
}

async function attempt(base: string, files: Named[], labels: Labels) {
  try {
    await post(base, files, labels);
  } catch (error) {
    // One bad name refuses a whole request, so then each goes alone.
    if (files.length > 1 && hasStatus(error, 422)) for (const one of files) await attempt(base, [one], labels);
    else show(base, { refused: [...of(base).refused, ...files.map((named) => ({ ...named, labels, cause: (error as Error).message }))] });
  }
}

export function upload(base: string, files: Named[], labels: Labels) {
  const { left, refused } = of(base);
  show(base, { left: left + files.length, refused: refused.filter(({ name }) => !files.some((named) => named.name === name)) });
  queue = queue.then(async () => {
    for (const batch of batches(files)) {
      await attempt(base, batch, labels);
      show(base, { left: of(base).left - batch.length });
      void refresh("knowledge");
    }
    const failed = of(base).refused.length;
    if (failed > 0 && listeners.size === 0) toast(new Error(`${plural(failed, "file")} could not be sent to ${base}.`));
  });
}

export function retry(base: string) {
  for (const [labels, files] of Map.groupBy(of(base).refused, (named) => named.labels)) upload(base, files, labels);
}

export const dismiss = (base: string) => show(base, { refused: [] });

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const useUploads = (base: string) => useSyncExternalStore(subscribe, () => of(base));
