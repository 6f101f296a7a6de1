import type { Schemas } from "@/api/types";

/** Whether a definition is a published model that may write answers. The built-in ones only embed and rerank. */
export const answers = (def: Schemas["Summary"]) => def.kind === "model" && def.version > 0 && def.type !== "builtin";
