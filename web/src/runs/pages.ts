import { page } from "@/shell/root";

export const runPages = [page("/runs", () => import("./RunsPage")), page("/runs/$id", () => import("./RunPage"))] as const;
