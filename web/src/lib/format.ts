const count = new Intl.NumberFormat();
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export const formatCount = (n: number) => count.format(n);
export const formatTime = (time: string | Date) => moment.format(new Date(time));
export const plural = (n: number, one: string, many = `${one}s`) => `${formatCount(n)} ${n === 1 ? one : many}`;

const units = [
  ["year", 365 * 86400],
  ["month", 30 * 86400],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** As in "3 hours ago" or "in 2 days". */
export function formatAgo(time: string | Date) {
  const seconds = (new Date(time).getTime() - Date.now()) / 1000;
  const unit = units.find(([, size]) => Math.abs(seconds) >= size);
  return unit ? relative.format(Math.trunc(seconds / unit[1]), unit[0]) : "just now";
}

export function formatDuration(ms: number) {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 3_600_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

export const elapsed = (from: string, to: string) => Date.parse(to) - Date.parse(from);

export function formatSize(bytes: number) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Small amounts keep their first digits, since one call often costs less than a cent. */
export const formatMoney = (amount: number, currency: string) =>
  `${amount.toLocaleString(undefined, amount > 0 && amount < 1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 })} ${currency}`;

const spellings =
  "API URL URLs ID JSON OCR HTTP OAuth IBAN IP AWS US UK SSN NHS NINO CPF DNI REST ACL SQL MCP CSV OpenAI SMTP IMAP TLS CA ARN OpenSearch MySQL SQLite SQL_Server OData AgentCore Q_Business".split(
    " ",
  );

const titles = new Map(Object.entries({ google_sheets: "Google Sheets", "nova-act": "Nova Act" }));

/** A field's name as a label: base_url becomes "Base URL". */
export function humanise(name: string) {
  const words = (titles.get(name) ?? name)
    .replaceAll("_", " ")
    .replace(/[a-z]+/g, (word) => spellings.find((spelling) => spelling.toLowerCase().replace("_", "") === word) ?? word)
    .replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Who did something: a person by their email, and a key or the server as it is named. */
export const formatActor = (actor: string) => actor.replace(/^user\//, "");
