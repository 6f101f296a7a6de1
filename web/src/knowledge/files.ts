/** A file, and its name in the base: its path within the folder that was chosen. */
export type Named = { name: string; file: File };

/** What a folder holds beside documents: hidden files, and those that Office and Windows leave. */
const clutter = /(^|\/)(\.|~\$|Thumbs\.db$|desktop\.ini$)/;

export const chosen = (files: File[]): Named[] =>
  files
    .map((file) => ({ name: file.webkitRelativePath || file.name, file }))
    .filter(({ name, file }) => !file.webkitRelativePath || !clutter.test(name));

async function within(entry: FileSystemEntry): Promise<Named[]> {
  if (entry.isFile)
    return [
      { name: entry.fullPath.slice(1), file: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) },
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Named[][] = [];
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.filter(({ name }) => !clutter.test(name)).map(within))));
  }
}

/** The files that were dropped, and those within the folders that were. */
export async function dropped(data: DataTransfer): Promise<Named[]> {
  const items = [...data.items]
    .filter((item) => item.kind === "file")
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  return (await Promise.all(items.map(({ entry, file }) => (entry?.isDirectory ? within(entry) : chosen(file ? [file] : []))))).flat();
}

const batchBytes = 8_000_000;
const batchFiles = 100;

/** Groups files into requests, so that progress shows and one refusal costs little. */
export function batches(files: Named[]) {
  const all: Named[][] = [];
  let size = 0;
  for (const named of files) {
    size += named.file.size;
    const last = all.at(-1);
    if (last && size <= batchBytes && last.length < batchFiles) last.push(named);
    else {
      all.push([named]);
      size = named.file.size;
    }
  }
  return all;
}
