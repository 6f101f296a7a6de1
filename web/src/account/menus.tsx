import { useMe } from "@/api/queries";

export const ProjectSwitcher = () => <span className="font-semibold">{useMe().project}</span>;
export const AccountMenu = () => <span className="truncate text-muted">{useMe().name}</span>;
