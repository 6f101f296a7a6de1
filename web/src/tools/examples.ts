import { asSchema, type Schema } from "@/forms/schema";
import type { Json } from "@/lib/json";

/** A value that shows what a schema takes. */
export function sample(schema: Schema): Json {
  const given = schema.default ?? schema.enum?.[0];
  if (given !== undefined) return given;
  if (schema.type === "object")
    return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([name, field]) => [name, sample(asSchema(field))]));
  if (schema.type === "array") return [sample(schema.items ?? {})];
  if (schema.type === "number" || schema.type === "integer") return 1;
  return schema.type === "boolean" ? false : schema.format === "date" ? "2030-01-31" : "text";
}

const shellQuoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** How to start a run from a program, by language. */
export function examples(url: string, target: string, input: Json) {
  const body = JSON.stringify({ target, input });
  return {
    curl: `curl ${shellQuoted(url)} \\\n  -H "Authorization: Bearer $BEADLE_KEY" \\\n  -d ${shellQuoted(body)}`,
    Python: `import os, requests

run = requests.post(
    ${JSON.stringify(url)},
    headers={"Authorization": "Bearer " + os.environ["BEADLE_KEY"]},
    json=${python({ target, input })},
).json()
print(run["status"], run["output"])`,
    JavaScript: `const response = await fetch(${JSON.stringify(url)}, {
  method: "POST",
  headers: { Authorization: "Bearer " + process.env.BEADLE_KEY },
  body: JSON.stringify(${body}),
});
const run = await response.json();
console.log(run.status, run.output);`,
  };
}

const constants: Record<string, string> = { true: "True", false: "False", null: "None" };

const python = (value: Json) => JSON.stringify(value).replace(/"(?:[^"\\]|\\.)*"|true|false|null/g, (token) => constants[token] ?? token);
