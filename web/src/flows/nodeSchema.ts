import { asSchema, inputsSchema, type Schema } from "@/forms/schema";
import { humanise } from "@/lib/format";
import { asObject, getAt, type JsonObject } from "@/lib/json";
import { namesOf, nodeOf } from "./graph";

/** The fields of a node's with, from the inputs of its tool or the variables of its agent, prompt or flow. Each takes a template. */
function argumentsOf(declared: Schema, given: JsonObject, isTool: boolean): Schema {
  const fields = Object.entries(declared.properties ?? {}).map(([name, written]): [string, Schema] => {
    const { type, label, description, enum: choices, default: usual } = asSchema(written);
    const notes = [description, choices && `One of: ${choices.join(", ")}.`, !declared.required?.includes(name) && "Optional."];
    const nested = type === "array" || type === "object" || (typeof given[name] === "object" && !JSON.isRawJSON(given[name]));
    return [
      name,
      { type: nested ? undefined : "string", label, default: usual, description: notes.filter(Boolean).join(" "), "x-common": true },
    ];
  });
  return {
    type: "object",
    title: isTool ? "Arguments" : "Variables",
    description: isTool ? "With none set, the tool takes them from the node's input." : "They go over the run's.",
    properties: { ...(!isTool && Object.fromEntries(Object.keys(given).map((name) => [name, {}]))), ...Object.fromEntries(fields) },
    additionalProperties: false,
  };
}

/** What the definition that a node uses asks for. */
export const declaredBy = (used: JsonObject) => inputsSchema(used.kind === "tool" ? used.inputs : used.variables);

/** A type's schema, fitted to one node: it knows the flow's other nodes, and the definition that the node uses. */
export function nodeSchema(type: Schema, flow: JsonObject, name: string, used: JsonObject): Schema {
  const node = nodeOf(flow, name);
  const schema = { ...type, properties: { ...type.properties }, required: [...(type.required ?? [])] };
  const adjust = (key: string, change: (field: Schema) => Schema) => {
    const field = schema.properties[key];
    if (field) schema.properties[key] = { ...asSchema(field), ...change(asSchema(field)) };
  };

  const calls = used.kind === "tool" || node.type === "tool";
  const declared = declaredBy(used);
  adjust("approval", () => ({ "x-common": calls }));
  adjust("use", ({ "x-kinds": kinds = [] }) => (kinds.length === 1 ? { label: humanise(kinds[0] ?? "") } : {}));
  if (type.required?.includes("use")) adjust("use", () => ({ description: undefined })); // its label says as much
  adjust("sees", () => ({ label: "What it sees" }));
  if (schema.properties.use) adjust("with", () => ({ "x-common": calls }));
  if (schema.properties.with && Object.keys(declared.properties ?? {}).length > 0) {
    schema.properties.with = argumentsOf(declared, asObject(node.with), used.kind === "tool");
    schema.required.push("with");
  }
  if (node.type === "set") adjust("input", () => ({ "x-common": true, label: "Hand on" }));
  if (node.type === "ask") adjust("on_error", () => ({ "x-common": true, description: "A denial counts as an error." }));
  if (!getAt(node, ["on_error", "flow"])) {
    const others = namesOf(flow).filter((other) => other !== "start");
    const withChoices = (form: Schema) =>
      form.properties ? { ...form, properties: { ...form.properties, go_to: { ...asSchema(form.properties.go_to), enum: others } } } : form;
    adjust("on_error", ({ anyOf }) => ({ anyOf: anyOf?.map(withChoices) }));
  }
  // What is particular to the type comes before what every node has.
  const keys = Object.keys(schema.properties);
  const first = keys.indexOf("type");
  return {
    ...schema,
    properties: Object.fromEntries([...keys.slice(first), ...keys.slice(0, first)].map((key) => [key, schema.properties[key] ?? {}])),
  };
}
