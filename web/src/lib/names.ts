export type Ref = { kind: string; name: string; version?: number };

export const namePattern = /^[A-Za-z0-9_-]{1,64}$/;
export const nameRule = "Use at most 64 letters, digits, _ and -.";

/** Reads name, kind/name, or either followed by @version. */
export function parseRef(text: string, defaultKind = ""): Ref {
  const [, kind = defaultKind, name = "", version] = text.match(/^(?:([a-z]+)\/)?([^@]*)(?:@(\d+))?/) ?? [];
  return { kind, name, version: version ? Number(version) : undefined };
}

export const formatRef = ({ kind, name, version }: Ref, defaultKind = "") =>
  `${kind === defaultKind ? "" : `${kind}/`}${name}${version ? `@${version}` : ""}`;

/** The name, or else name_2 or the first after it that is free. */
export function freeName(name: string, taken: Iterable<string>) {
  const used = new Set(taken);
  let free = name;
  for (let n = 2; used.has(free); n++) free = `${name.replace(/_\d+$/, "")}_${n}`;
  return free;
}

/** Unlike crypto.randomUUID, this works on a page served over plain HTTP. */
export const randomId = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
