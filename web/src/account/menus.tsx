import { useQuery } from "@tanstack/react-query";
import { Check, ChevronsUpDown, CircleUser, Folder, KeyRound, LogOut, Plus } from "lucide-react";
import { useState } from "react";
import { useMe } from "@/api/queries";
import { humanise } from "@/lib/format";
import { projectUrl, root } from "@/lib/place";
import { Menu, MenuItem, MenuLabel, MenuLine } from "@/ui/Menu";
import { toast } from "@/ui/toast";
import { NewProject, PasswordDialog } from "./dialogs";
import { projectsQuery, signOut } from "./session";

const row = "flex h-9 min-w-0 items-center gap-2.5 rounded-lg px-2 text-left hover:bg-subtle md:w-full";

export function ProjectSwitcher() {
  const me = useMe();
  const [adding, setAdding] = useState(false);
  const trigger = (
    <button type="button" aria-label={`Project: ${me.project}`} className={row}>
      <img src={`${root}icon.svg`} alt="" className="size-5" />
      <span className="flex-1 truncate font-semibold">{me.project}</span>
      <ChevronsUpDown size={14} className="shrink-0 text-muted" />
    </button>
  );
  return (
    <>
      <Menu align="start" trigger={trigger}>
        <MenuLabel>Projects</MenuLabel>
        {useQuery(projectsQuery).data?.map(({ id, role = "" }) => (
          <MenuItem
            key={id}
            icon={id === me.project ? Check : Folder}
            about={humanise(role)}
            onSelect={() => location.assign(projectUrl(id))}
          >
            {id}
          </MenuItem>
        ))}
        {me.create_projects && (
          <>
            <MenuLine />
            <MenuItem icon={Plus} onSelect={() => setAdding(true)}>
              New project
            </MenuItem>
          </>
        )}
      </Menu>
      {adding && <NewProject onClose={() => setAdding(false)} />}
    </>
  );
}

export function AccountMenu() {
  const me = useMe();
  const [changing, setChanging] = useState(false);
  const name = me.user?.name || me.user?.email || me.name;
  const trigger = (
    <button type="button" aria-label={`Account: ${name}`} className={`${row} text-muted hover:text-ink`}>
      <CircleUser size={16} className="shrink-0" />
      <span className="truncate">{name}</span>
    </button>
  );
  return (
    <>
      <Menu align="start" trigger={trigger}>
        <MenuLabel>{me.user?.email}</MenuLabel>
        <MenuItem icon={KeyRound} onSelect={() => setChanging(true)}>
          {me.has_password ? "Change password" : "Set a password"}
        </MenuItem>
        <MenuItem icon={LogOut} onSelect={() => signOut().catch(toast)}>
          Sign out
        </MenuItem>
      </Menu>
      {changing && <PasswordDialog onClose={() => setChanging(false)} />}
    </>
  );
}
