import { page } from "@/shell/root";

export const agentPages = [
  page("/agents", () => import("./AgentsPage")),
  page("/agents/$name", () => import("./AgentBuilder")),
  page("/prompts", () => import("./AgentsPage")),
  page("/prompts/$name", () => import("./PromptBuilder")),
  page("/definitions/$kind", () => import("./AgentsPage")),
] as const;
