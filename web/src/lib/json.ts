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

/** JSON.parse, keeping every digit of a number that a float cannot hold. */
export function parseJson(text: string): Json {
  if (!manyDigits.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_, value: unknown, context?: { source?: string }) =>
    typeof value === "number" && context?.source && manyDigits.test(context.source) ? toNumber(context.source) : value,
  );
}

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

/** Renames a member, in its place. */
export const renameKey = (object: JsonObject, from: string, to: string): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key === from ? to : key, value]));

export const moved = <T>(list: readonly T[], from: number, to: number): T[] => list.toSpliced(from, 1).toSpliced(to, 0, list[from] as T);

export const startsWith = (path: Path, prefix: Path) =>
  prefix.length <= path.length && prefix.every((key, i) => String(key) === String(path[i]));
