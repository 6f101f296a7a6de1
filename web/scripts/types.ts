// Writes src/api/schema.d.ts from the OpenAPI document of ../bin/beadle.
import { writeFile } from "node:fs/promises";
import openapi, { astToString } from "openapi-typescript";
import { Beadle } from "../e2e/harness/beadle";

const beadle = await Beadle.start();
try {
  const doc = await (await fetch(`${beadle.url}/api/v1/openapi.json`)).json();
  doc.paths = Object.fromEntries(Object.entries(doc.paths).map(([path, item]) => [path.replace("/api/v1", ""), item]));
  const types = astToString(await openapi(doc, { defaultNonNullable: false }));
  await writeFile("src/api/schema.d.ts", `// Made by "npm run types". Do not edit.\n${types}`);
} finally {
  await beadle.close();
}
