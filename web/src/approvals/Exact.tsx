import { Fragment } from "react";
import { isObject } from "@/lib/json";

/** What draws nothing, looks like a plain space, or changes the direction of the text around it. */
const unseen = /((?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC])/u;

const codeOf = (character: string) => `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;

/** For a line of plain text, where there is no room for marks. */
export const withCodes = (text: string) => text.replace(new RegExp(unseen, "gu"), (character) => `[${codeOf(character)}]`);

export const hasUnseen = (value: unknown): boolean =>
  typeof value === "string"
    ? unseen.test(value)
    : (isObject(value) || Array.isArray(value)) && Object.entries(value).flat().some(hasUnseen);

/** Text in which every character can be seen, and which cannot reorder what stands beside it. */
export const Exact = ({ text }: { text: string }) => (
  <bdi dir="ltr" className="whitespace-break-spaces wrap-anywhere">
    {text.split(unseen).map((part, i) =>
      i % 2 ? (
        <mark key={i} title="An invisible character" className="mx-px rounded bg-bad-soft px-0.5 font-mono text-[0.85em] text-bad">
          {codeOf(part)}
        </mark>
      ) : (
        part
      ),
    )}
  </bdi>
);

const quote = <span className="text-muted">"</span>;

function Value({ value }: { value: unknown }) {
  if (typeof value !== "string") return <Exact text={JSON.stringify(value, null, 2) ?? ""} />;
  return (
    <>
      {quote}
      <Exact text={value} />
      {quote}
    </>
  );
}

/** A call's arguments, whole: nothing is cut, folded or rounded. */
export function Arguments({ label, value }: { label: string; value: unknown }) {
  const members = isObject(value) ? Object.entries(value) : [["value", value] as const];
  return (
    <section aria-label={label} className="space-y-1">
      <h4 className="text-muted text-xs">{label}</h4>
      {members.length === 0 ? (
        <p>None.</p>
      ) : (
        <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-4 gap-y-2 rounded-lg bg-subtle p-3 font-mono">
          {members.map(([name, member]) => (
            <Fragment key={name}>
              <dt className="text-muted">
                <Exact text={name} />
              </dt>
              <dd>
                <Value value={member} />
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
      {hasUnseen(value) && <p className="text-bad text-xs">There are invisible characters here, each shown as its code.</p>}
    </section>
  );
}
