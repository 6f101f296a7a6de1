import { page } from "@/shell/root";

export const batchPages = [page("/batches", () => import("./BatchesPage")), page("/batches/$id", () => import("./BatchPage"))] as const;
