import { asObject, asText, getAt, isObject, type Json, type JsonObject, type Path, setAt } from "@/lib/json";
import { renameUses } from "@/lib/rename";

function renameSkips(holder: JsonObject, from: string, to: string): JsonObject {
  const own = Array.isArray(holder.skip) ? { ...holder, skip: holder.skip.map((name) => (name === from ? to : name)) } : holder;
  return Array.isArray(own.steps) ? { ...own, steps: own.steps.map((step) => (isObject(step) ? renameSkips(step, from, to) : step)) } : own;
}

/** Renames the step at a path, wherever it is read or skipped. Two repeats may each have a step of one name, so only its own list changes. */
export function renameStep(tool: JsonObject, path: Path, to: string): Json | undefined {
  const owner = path.slice(0, -2);
  const from = asText(getAt(tool, [...path, "name"]));
  const renamed = asObject(renameUses(setAt(getAt(tool, owner), [...path.slice(-2), "name"], to), "steps", from, to));
  return setAt(tool, owner, renameSkips(renamed, from, to));
}
