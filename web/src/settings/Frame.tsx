import { Link, useLocation } from "@tanstack/react-router";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useMe } from "@/api/queries";
import { Empty, Page } from "@/ui/Page";
import { Tabs, tabClass } from "@/ui/Tabs";

const parts = [
  { to: "/settings", label: "General", scope: "read" },
  { to: "/settings/models", label: "Models", scope: "read" },
  { to: "/settings/connections", label: "Connections", scope: "read" },
  { to: "/settings/secrets", label: "Secrets", scope: "build" },
  { to: "/settings/members", label: "Members", scope: "admin" },
  { to: "/settings/keys", label: "API keys", scope: "admin" },
  { to: "/settings/end-users", label: "End users", scope: "run" },
  { to: "/settings/audit", label: "Audit log", scope: "admin" },
] as const;

/** One part of the settings. Its children are drawn only for a role that may see them. */
export function Frame({ about, actions, children }: { about?: string; actions?: ReactNode; children: ReactNode }) {
  const { scopes } = useMe();
  const path = useLocation().pathname.replace(/\/$/, "");
  const allowed = parts.filter(({ scope }) => scopes.includes(scope));
  const refused = parts.some((part) => part.to === path && !allowed.includes(part));
  const nav = (
    <Tabs label="Settings" className="flex-wrap">
      {allowed.map(({ to, label }) => (
        <Link key={to} to={to} activeOptions={{ exact: true, includeSearch: false }} className={tabClass}>
          {label}
        </Link>
      ))}
    </Tabs>
  );
  return (
    <Page title="Settings" nav={nav}>
      {refused ? (
        <Empty icon={Lock} title="Your role does not include this">
          Ask an admin of the project for a higher one.
        </Empty>
      ) : (
        <>
          {about && (
            <div className="flex flex-wrap items-center justify-between gap-3">
              <p className="min-w-0 flex-1 basis-64 text-muted">{about}</p>
              <div className="flex flex-wrap gap-2 empty:hidden">{actions}</div>
            </div>
          )}
          {children}
        </>
      )}
    </Page>
  );
}
