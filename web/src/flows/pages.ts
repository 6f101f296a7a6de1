import { page } from "@/shell/root";

export const flowPages = [page("/flows", () => import("./FlowsPage")), page("/flows/$name", () => import("./FlowBuilder"))] as const;
