import { isObject, type Json } from "./json";

const escaped = (text: string) => text.replace(/[^\w]/g, "\\$&");

/** How a condition reads a member: CEL takes only identifiers after a dot. */
export const member = (name: string) => (/^[A-Za-z_]\w*$/.test(name) ? `.${name}` : /^\d+$/.test(name) ? `[${name}]` : `["${name}"]`);

/** Renames root.from in a template's placeholders. */
export const renameInTemplate = (text: string, root: string, from: string, to: string) =>
  text.replace(new RegExp(`(\\{\\{\\s*${root}\\.)${escaped(from)}(?=\\.|\\s*\\}\\})`, "g"), (_, start: string) => start + to);

/** Renames root.from and root["from"] in a condition, but not within its quoted texts. */
export function renameInCondition(text: string, root: string, from: string, to: string) {
  const name = escaped(from);
  const use = `(?<![\\w.])${root}(?:\\.${name}(?!\\w)|\\[\\s*(?:"${name}"|'${name}')\\s*\\])`;
  const renamed = root + (/^\d+$/.test(to) ? `["${to}"]` : member(to));
  return text.replace(new RegExp(`${use}|("(?:[^"\\\\]|\\\\.)*"|'(?:[^'\\\\]|\\\\.)*')`, "g"), (_, quoted?: string) => quoted ?? renamed);
}

const conditions = new Set(["when", "ask_when"]);
/** What these hold is the user's own data, in which "when" is a member like any other. */
const data = new Set(["json", "with", "value", "output", "input", "form", "query", "headers", "result"]);

/** Renames every use of root.from, such as steps.get, in the templates and conditions within a value. */
export function renameUses(value: Json | undefined, root: string, from: string, to: string): Json | undefined {
  const walk = (inner: Json | undefined, key: string, inData: boolean): Json | undefined => {
    if (typeof inner === "string") return (conditions.has(key) && !inData ? renameInCondition : renameInTemplate)(inner, root, from, to);
    if (Array.isArray(inner)) return inner.map((item) => walk(item, "", inData) as Json);
    if (!isObject(inner)) return inner;
    const within = inData || (data.has(key) && typeof inner.type !== "string");
    return Object.fromEntries(
      Object.entries(inner).map(([name, item]) => [renameInTemplate(name, root, from, to), walk(item, name, within)]),
    );
  };
  return walk(value, "", false);
}
