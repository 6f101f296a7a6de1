import { page } from "@/shell/root";

export const settingsPages = [page("/settings", () => import("./SettingsPage"))] as const;
