/** A number as it was written, where a JavaScript number would change its digits. JSON.stringify writes it back whole. */
export interface Digits {
  readonly rawJSON: string;
}
export type Json = null | boolean | number | string | Digits | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };
export type Path = readonly (string | number)[];

declare global {
  interface JSON {
    rawJSON(text: string): Digits;
    isRawJSON(value: unknown): value is Digits;
  }
}

export const numberPattern = /^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$/;

/** Reads text that matches numberPattern. */
export const toNumber = (text: string): number | Digits => (String(Number(text)) === text ? Number(text) : JSON.rawJSON(text));

const manyDigits = /[\d.]{16}|\d[eE][-+]?\d{3}/;

const keeping = (which: RegExp) => (_: string, value: unknown, context?: { source?: string }) =>
  typeof value === "number" && context?.source && which.test(context.source) ? toNumber(context.source) : value;

/** JSON.parse, keeping every digit of a number that a float cannot hold. */
export const parseJson = (text: string): Json => JSON.parse(text, manyDigits.test(text) ? keeping(manyDigits) : undefined);

/** JSON.parse for what is being typed, in which 0.0 is on its way to 0.05 and must not become 0. */
export const parseTyped = (text: string): Json => JSON.parse(text, keeping(numberPattern));

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asList = (value: unknown): Json[] => (Array.isArray(value) ? value : []);

/** Text as it is, nothing as no text, and any other value as JSON. */
export const asText = (value: unknown, indent?: number): string =>
  typeof value === "string" ? value : value == null ? "" : JSON.stringify(value, null, indent);

export function getAt(value: unknown, path: Path): Json | undefined {
  for (const key of path) {
    if (!(isObject(value) || Array.isArray(value)) || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value as Json | undefined;
}

/** Returns a copy of root with next at path, sharing all else. Undefined removes what is there. */
export function setAt(root: Json | undefined, path: Path, next: Json | undefined): Json | undefined {
  const [key, ...rest] = path;
  if (key === undefined || getAt(root, path) === next) return key === undefined ? next : root;
  const inner = setAt(getAt(root, [key]), rest, next);
  if (typeof key === "number") return inner === undefined ? asList(root).toSpliced(key, 1) : asList(root).toSpliced(key, 1, inner);
  const copy = { ...asObject(root), [key]: inner };
  if (inner === undefined) delete copy[key];
  return copy;
}

/** Gives next, without undefined members, and with old's own objects for the parts that are equal: those need not be drawn again. */
export function sharing<T>(old: unknown, next: T): T {
  const list = Array.isArray(next);
  if (old === next || !(list || (isObject(next) && Object.getPrototypeOf(next) === Object.prototype))) return next;
  const entries = Object.entries(next)
    .filter(([, value]) => list || value !== undefined)
    .map(([key, value]) => [key, sharing(getAt(old, [key]), value)] as const);
  const before = (list ? Array.isArray(old) : isObject(old)) && Object.entries(old as object);
  if (before && before.length === entries.length && before.every(([key, value], i) => key === entries[i]?.[0] && value === entries[i][1]))
    return old as T;
  return (list ? entries.map(([, value]) => value) : Object.fromEntries(entries)) as T;
}

/** Renames a member, in its place. */
export const renameKey = (object: JsonObject, from: string, to: string): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key === from ? to : key, value]));

export const moved = <T>(list: readonly T[], from: number, to: number): T[] => list.toSpliced(from, 1).toSpliced(to, 0, list[from] as T);

export const startsWith = (path: Path, prefix: Path) =>
  prefix.length <= path.length && prefix.every((key, i) => String(key) === String(path[i]));
