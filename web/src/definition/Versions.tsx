import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { History } from "lucide-react";
import { useState } from "react";
import { definitionQuery, versionsQuery } from "@/api/queries";
import { useForm } from "@/forms/Form";
import { formatActor } from "@/lib/format";
import { parseRef } from "@/lib/names";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Empty, Section } from "@/ui/Page";
import { Time } from "@/ui/Time";
import { toast } from "@/ui/toast";
import { Diff } from "./Diff";
import { pageOf } from "./kinds";
import { useDraft } from "./useDraft";

const row = "block w-full rounded-lg px-3 py-2 text-left hover:bg-subtle aria-pressed:bg-accent-soft";

export function Versions() {
  const { draft, published, changed, source } = useDraft();
  const versions = useQuery(versionsQuery(draft));
  const [picked, setPicked] = useState<number | "draft">();
  if (!published) {
    return (
      <Empty icon={History} title="Not published yet">
        Each time you publish, a version is kept here to compare and restore.
      </Empty>
    );
  }
  const shown = picked === "draft" && !changed ? published.version : (picked ?? (changed ? "draft" : published.version));
  return (
    <div className="mx-auto grid max-w-6xl items-start gap-4 p-4 md:grid-cols-[17rem_minmax(0,1fr)] md:p-6">
      <div className="space-y-4">
        <div className="card max-h-96 overflow-y-auto p-1">
          {changed && (
            <button type="button" className={row} aria-pressed={shown === "draft"} onClick={() => setPicked("draft")}>
              <div className="font-medium">Draft</div>
              <div className="text-muted text-xs">Not published</div>
            </button>
          )}
          <Loaded query={versions}>
            {(all) =>
              all.map(({ version, author, created }) => (
                <button key={version} type="button" className={row} aria-pressed={shown === version} onClick={() => setPicked(version)}>
                  <div className="font-medium">Version {version}</div>
                  <div className="truncate text-muted text-xs">
                    <Time at={created} /> by {formatActor(author)}
                  </div>
                </button>
              ))
            }
          </Loaded>
        </div>
        <Section title="Used by">
          {published.used_by?.length ? (
            <ul className="space-y-1">
              {published.used_by.map((user) => (
                <li key={user}>
                  <Link to={pageOf(parseRef(user))} className="link wrap-anywhere">
                    {user}
                  </Link>
                </li>
              ))}
            </ul>
          ) : (
            <p className="text-muted">No other definition uses it.</p>
          )}
        </Section>
      </div>
      {shown === "draft" ? (
        <Section title={`Changes since version ${published.version}`}>
          <Diff label="Changes" from={published.source} to={source} />
        </Section>
      ) : (
        <Version
          version={shown}
          before={versions.data?.find(({ version }) => version < shown)?.version}
          onRestore={() => setPicked("draft")}
        />
      )}
    </div>
  );
}

function Version({ version, before, onRestore }: { version: number; before?: number; onRestore: () => void }) {
  const { draft, source } = useDraft();
  const { kind, name } = draft;
  const own = useQuery(definitionQuery({ kind, name, version }));
  const earlier = useQuery({ ...definitionQuery({ kind, name, version: before }), enabled: before !== undefined });
  const restore = (text: string) => {
    draft.setSource(text);
    toast(`Version ${version} is now the draft. Publish it to put it in use.`);
    onRestore();
  };
  const action = !useForm().readOnly && own.data && own.data.source !== source && (
    <Button small icon={History} onClick={() => own.data && restore(own.data.source)}>
      Restore
    </Button>
  );
  return (
    <Section title={before ? `What version ${version} changed` : `Version ${version}`} action={action}>
      <Loaded query={before && earlier.data === undefined ? earlier : own}>
        {() => <Diff label="Changes" from={(before && earlier.data?.source) || ""} to={own.data?.source ?? ""} />}
      </Loaded>
    </Section>
  );
}
