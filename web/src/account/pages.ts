import { page } from "@/shell/root";

export const accountPages = [page("/", () => import("./Home")), page("/start", () => import("./FirstStart"))] as const;
