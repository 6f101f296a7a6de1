import type { Step } from "@/api/types";
import { fromRequest, type Insertable } from "@/forms/Insert";
import { asList, asObject, asText, getAt, isObject, type Json, type JsonObject, type Path } from "@/lib/json";

/** What the step of a name gave in the last test, if it ran. */
export type Tested = (name: string) => Json | undefined;

/** The name of the tool's step that a step of its trace belongs to, with those of the repeats around it. */
export const stepPath = (step: Step) => step.path.split("/").slice(2);

/** Reads a test's trace as later steps would have: steps.NAME, with an HTTP response's parts beside its output. */
export function resultsOf(steps: Step[]): JsonObject {
  const results: JsonObject = {};
  for (const step of steps.toReversed()) {
    const name = stepPath(step).at(-1);
    if (name && step.status === "done") results[name] = (step.kind === "http" ? step.output : { output: step.text ?? step.output }) as Json;
  }
  return results;
}

const mostFields = 60;
const readable = /^[\w-]+$/;

/** A value and the fields within it, nearest first. A list stands for its first item. */
function fieldsOf(group: string, path: string[], value: Json | undefined): Insertable[] {
  const found = [{ path, value }];
  for (const parent of found) {
    const members = Array.isArray(parent.value) ? Object.entries(parent.value.slice(0, 1)) : Object.entries(asObject(parent.value));
    for (const [key, inner] of members)
      if (readable.test(key) && found.length < mostFields) found.push({ path: [...parent.path, key], value: inner });
  }
  return found.map((field) => ({ group, path: field.path, about: asText(field.value).slice(0, 80) }));
}

function ofStep(step: JsonObject, tested: Tested): Insertable[] {
  const name = asText(step.name);
  const result = asObject(tested(name));
  const group = `Step ${name}${tested(name) ? ", as last tested" : step.type === "http" ? " (test the tool to list its fields)" : ""}`;
  const parts = step.type === "http" ? ["body", "status"] : ["output"];
  const outcome = step.continue_on_error ? ["ok", "error"] : [];
  return [...parts, ...outcome].flatMap((part) => fieldsOf(group, ["steps", name, part], result[part]));
}

/** The steps that have run before the field at a path, and the repeat that it is within, if any. */
function before(holder: JsonObject, path: Path): { steps: JsonObject[]; repeat?: JsonObject } {
  const steps = asList(holder.steps).map(asObject);
  const [key, index, ...rest] = path;
  if (key !== "steps" || typeof index !== "number") return { steps };
  const own = steps[index] ?? {};
  const inside = own.type === "repeat" && (rest[0] === "steps" || rest[0] === "output");
  return { steps: [...steps.slice(0, index), ...(inside ? before(own, rest).steps : [])], repeat: inside ? own : undefined };
}

const notTemplates = ["description", "name", "skip", "token_url", "paths", "ocr", "scopes"];
const takeSecrets = ["headers", "query", "json", "form", "body"];

/** What "Insert value" offers for the field of a tool at a path. */
export function insertables(tool: JsonObject, path: Path, tested: Tested, secrets: string[]): Insertable[] {
  const field = path.findLastIndex((part, i) => path[i - 1] === "steps" && typeof part === "number") + 1;
  if (notTemplates.includes(String(path[field]))) return [];
  const { steps, repeat } = before(tool, path);
  const [root, name = "", ...within] = asText(repeat?.over)
    .replace(/^\{\{|\}\}$/g, "")
    .split(".");
  const list = root === "steps" ? getAt(tested(name), within) : undefined;
  const sends = takeSecrets.includes(String(path[field])) && (field === 0 || getAt(tool, [...path.slice(0, field), "type"]) === "http");
  return [
    ...(repeat ? fieldsOf("This item", ["item"], asList(list)[0]) : []),
    ...Object.entries(asObject(tool.inputs)).map(([input, schema]) => ({
      group: "Inputs",
      path: ["inputs", input],
      about: isObject(schema) ? asText(schema.description) : "",
    })),
    ...steps.flatMap((step) => ofStep(step, tested)),
    ...(sends ? secrets.map((secret) => ({ group: "Secrets", path: ["secrets", secret] })) : []),
    ...fromRequest,
  ];
}
