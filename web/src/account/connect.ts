import { api, orMissing } from "@/api/client";
import { refresh } from "@/api/queries";
import { readYaml, writeYaml } from "@/definition/yaml";
import { asObject, asText, type JsonObject, setAt } from "@/lib/json";
import { freeName } from "@/lib/names";
import { blankSettings } from "@/settings/project";

/** The project's settings with a model as their default, and all else as it is. */
async function withDefault(name: string) {
  const path = { kind: "settings", name: "project" };
  const source = (await orMissing(api.get("/definitions/{kind}/{name}", { params: { path } })))?.source ?? blankSettings;
  const before = readYaml(source);
  return writeYaml(source, before, asObject(setAt(before, ["models", "chat"], name)));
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
    const body = `${source}\n---\n${await withDefault(name)}`;
    await api.post("/apply", { body, bodySerializer: () => body, headers: { "Content-Type": "application/yaml" } });
    void refresh("definitions", "secrets");
    return fitness;
  } catch (error) {
    if (key.value) await api.delete("/secrets/{name}", { params: secret }).catch(() => {}); // the test's error says more
    throw error;
  }
}
