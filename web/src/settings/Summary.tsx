import { Link } from "@tanstack/react-router";
import { useCan } from "@/api/queries";
import { buttonClass } from "@/ui/Button";
import { Section } from "@/ui/Page";

/** A few of the project's settings, with the way to their tab in the editor. */
export function Summary({ title, about, tab, rows }: { title: string; about?: string; tab: string; rows: [string, string][] }) {
  const edit = (
    <Link to="/definitions/settings/project" search={{ tab }} aria-label={`Edit ${title.toLowerCase()}`} className={buttonClass()}>
      Edit
    </Link>
  );
  return (
    <Section title={title} about={about} action={useCan("admin") && edit}>
      <dl className="grid grid-cols-2 gap-x-6 gap-y-3 lg:grid-cols-4">
        {rows.map(([name, value]) => (
          <div key={name}>
            <dt className="text-muted text-xs">{name}</dt>
            <dd className="font-medium wrap-anywhere">{value}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
