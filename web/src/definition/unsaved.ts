import { randomId } from "@/lib/names";
import { load, store } from "@/lib/stored";

/** A text on the server that an edit follows from: a draft's edit, or else a published version. */
export type Base = { source: string; edit?: number; version: number };

/** Work that the server may not have. Sent is a text that went out and got no answer. */
type Unsaved = { source: string; base: Base; sent?: string };

/** Keeps one editor's unsaved work in the browser, beside that of other tabs. It begins with the latest that was left there. */
export function keeper(key: string) {
  const id = randomId();
  const all = () => load<(Unsaved & { id: string })[]>(key) ?? [];
  const left = all().at(-1);
  let replaced = left?.id;
  const keep = (work: Unsaved | undefined) => {
    const kept = all().filter((other) => other.id !== id && other.id !== replaced);
    replaced = undefined;
    if (work) kept.push({ ...work, id });
    store(key, kept.length > 0 ? kept : undefined);
  };
  return { left, keep };
}
