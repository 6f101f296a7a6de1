import { api, orMissing } from "@/api/client";
import { refresh } from "@/api/queries";
import { readYaml, writeYaml } from "@/definition/yaml";
import { asObject, asText, type JsonObject, setAt } from "@/lib/json";
import { freeName } from "@/lib/names";
import { blankSettings } from "@/settings/project";

/** Makes a model the project's default, and leaves its other settings as they are. Any YAML beside is published in the same step. */
export async function makeDefault(name: string, beside = "") {
  const path = { kind: "settings", name: "project" };
  const source = (await orMissing(api.get("/definitions/{kind}/{name}", { params: { path } })))?.source ?? blankSettings;
  const before = readYaml(source);
  const body = [beside, writeYaml(source, before, asObject(setAt(before, ["models", "chat"], name)))].filter(Boolean).join("---\n");
  await api.post("/apply", { body, bodySerializer: () => body, headers: { "Content-Type": "application/yaml" } });
  await refresh("definitions", "secrets");
}

/** Tests a model, and publishes it as the default if it answers. A key is stored as a new secret, which a failure takes away again. */
export async function connect(model: JsonObject, key: { value: string; name: string }) {
  const name = asText(model.name);
  const taken = (await api.get("/secrets")).items.map((secret) => secret.name);
  const secret = { path: { name: freeName(key.name, taken) } };
  if (key.value) await api.put("/secrets/{name}", { params: secret, body: { value: key.value } });
  try {
    const source = writeYaml("", {}, key.value ? { ...model, api_key: `{{secrets.${secret.path.name}}}` } : model);
    const fitness = await api.post("/models/{name}/try", { params: { path: { name } }, body: { source } });
    await makeDefault(name, source);
    return fitness;
  } catch (error) {
    if (key.value) await api.delete("/secrets/{name}", { params: secret }).catch(() => {}); // the test's error says more
    throw error;
  }
}
