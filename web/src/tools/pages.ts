import { page } from "@/shell/root";

export const toolPages = [
  page("/tools", () => import("./ToolsPage")),
  page("/tools/$name", () => import("./ToolBuilder")),
  page("/tools/$name/form", () => import("./FormPage")),
] as const;
