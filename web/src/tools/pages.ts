import { page } from "@/shell/root";

export const toolPages = [page("/tools", () => import("./ToolsPage")), page("/tools/$name", () => import("./ToolBuilder"))] as const;
