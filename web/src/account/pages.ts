import { page } from "@/shell/root";

export const accountPages = [page("/", () => import("./Home"))] as const;
