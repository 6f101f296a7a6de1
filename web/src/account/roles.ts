import type { Scope } from "@/api/types";

/** Each role, with the scope that sets it above the one before. */
export const roles = [
  { name: "viewer", scope: "read", about: "Sees agents and runs, and chats with no power to change data." },
  { name: "builder", scope: "build", about: "Builds and runs agents, tools and flows, and decides approvals." },
  { name: "admin", scope: "admin", about: "Builds, and manages models, secrets, members, keys and budgets." },
  { name: "owner", scope: "own", about: "Does all that an admin does, and manages other owners." },
] as const satisfies { name: string; scope: Scope; about: string }[];

export type Role = (typeof roles)[number]["name"];

export const aboutRole = (name: string) => roles.find((role) => role.name === name)?.about;
