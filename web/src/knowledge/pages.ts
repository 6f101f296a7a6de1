import { page } from "@/shell/root";

export const knowledgePages = [
  page("/knowledge", () => import("./KnowledgePage")),
  page("/knowledge/$name", () => import("./KnowledgeBuilder")),
] as const;
