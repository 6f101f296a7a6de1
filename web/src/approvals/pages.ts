import { page } from "@/shell/root";

export const approvalPages = [page("/approvals", () => import("./ApprovalsPage"))] as const;
