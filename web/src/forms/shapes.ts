import { asObject, type Json, type JsonObject } from "@/lib/json";

/** The types of field that the visual editor offers, and how each begins. */
export const shapes = {
  Text: { type: "string" },
  "Long text": { type: "long_text" },
  Number: { type: "number" },
  "Whole number": { type: "integer" },
  "Yes or no": { type: "boolean" },
  Date: { type: "string", format: "date" },
  Choice: { type: "string", enum: [] },
  List: { type: "array", items: { type: "string" } },
  Group: { type: "object", properties: {} },
} satisfies Record<string, JsonObject>;

export type Shape = keyof typeof shapes;

const aliases: Record<string, Shape> = { text: "Text", yes_no: "Yes or no", date: "Date", list: "List" };

/** Undefined for a schema that only JSON can show. */
export function shapeOf(field: JsonObject): Shape | undefined {
  if (field.enum) return ["string", "text", "choice", undefined].includes(field.type as string) ? "Choice" : undefined;
  if (field.format === "date") return "Date";
  if (typeof field.type !== "string") return undefined;
  return aliases[field.type] ?? (Object.keys(shapes) as Shape[]).find((shape) => shapes[shape].type === field.type);
}

/** Changes a field's type, keeping what holds for any type. */
export function reshape(field: Json | undefined, shape: Shape): JsonObject {
  const kept = Object.entries(asObject(field)).filter(([key]) =>
    ["title", "label", "description", "optional", "hidden", "bind"].includes(key),
  );
  return { ...shapes[shape], ...Object.fromEntries(kept) };
}
