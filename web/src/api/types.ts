import type { components } from "./schema";

export type Schemas = components["schemas"];
export type Run = Schemas["Run"];
export type RunRecord = Schemas["RunRecord"];
export type Step = Schemas["Step"];
export type Problem = Schemas["Problem"];
export type RunRequest = Schemas["RunRequest"];
export type Scope = "read" | "run-reads" | "run" | "approve" | "build" | "admin" | "own";
