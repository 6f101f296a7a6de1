import { useCallback, useMemo, useSyncExternalStore } from "react";
import { parseTyped } from "./json";
import { project, root } from "./place";

const prefix = `beadle:${root}:`;
let user = "";
/** What could not be stored, for lack of room, lasts as long as the page. */
const overflow = new Map<string, string>();
const listeners = new Set<() => void>();

/** Keeps each person's unsent text apart on a shared browser. */
export function storeFor(name: string) {
  user = name;
}

const whole = (key: string) => `${prefix}${user}:${project}:${key}`;
const text = (key: string) => overflow.get(key) ?? localStorage.getItem(whole(key));

export function load<T>(key: string): T | undefined {
  const stored = text(key);
  return stored === null ? undefined : (parseTyped(stored) as T);
}

/** Keeps a value in this browser, for this user and project. Undefined removes it. */
export function store(key: string, value: unknown) {
  overflow.delete(key);
  localStorage.removeItem(whole(key));
  try {
    if (value !== undefined) localStorage.setItem(whole(key), JSON.stringify(value));
  } catch {
    overflow.set(key, JSON.stringify(value));
  }
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** State that outlives a reload. */
export function useStored<T>(key: string): [T | undefined, (value: T | undefined) => void] {
  const stored = useSyncExternalStore(subscribe, () => text(key));
  const value = useMemo(() => (stored === null ? undefined : (parseTyped(stored) as T)), [stored]);
  return [value, useCallback((next: T | undefined) => store(key, next), [key])];
}
