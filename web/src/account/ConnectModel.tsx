import { useMutation, useQuery, useSuspenseQueries } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError, api } from "@/api/client";
import { schemaQuery, secretsQuery } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { Fields } from "@/forms/Fields";
import { Form } from "@/forms/Form";
import { unionOf } from "@/forms/schema";
import { humanise } from "@/lib/format";
import { asObject, asText, type JsonObject } from "@/lib/json";
import { Button } from "@/ui/Button";
import { Field } from "@/ui/Field";
import { Input, Select } from "@/ui/Input";
import { Failure } from "@/ui/Notice";
import { connect } from "./connect";

const providersQuery = { queryKey: ["providers"], queryFn: () => api.get("/providers"), staleTime: "static" } as const;

const firstGuess = (name: string, provider?: Schemas["Provider"]): JsonObject => ({
  kind: "model",
  name,
  provider: provider?.name,
  model: provider?.model,
  // Where there is a key, the address is only an example, and the key must not be sent to it.
  base_url: (!provider?.secret && provider?.base_url) || undefined,
});

/** The shortest way to a working model. Its providers and their fields come from the server. */
export function ConnectModel({ name, onTested }: { name: string; onTested: (fitness: Schemas["Fitness"]) => void }) {
  const [schemas, providers] = useSuspenseQueries({ queries: [schemaQuery, providersQuery] });
  const schema = schemas.data.model ?? {};
  const known = providers.data.items;
  const [model, setModel] = useState(firstGuess(name, known[0]));
  const [key, setKey] = useState("");
  const usual = known.find(({ name }) => name === model.provider)?.secret;
  const signsInOtherwise = asText(model).includes("{{secrets.");
  const stored = useQuery(secretsQuery).data?.some(({ name }) => name === usual) && !signsInOtherwise;
  const test = useMutation({
    mutationFn: () =>
      connect(stored ? { ...model, api_key: `{{secrets.${usual}}}` } : model, { value: key.trim(), name: usual || "MODEL_KEY" }),
    onSuccess: onTested,
  });

  const variant = (name: string) => unionOf(schema)?.variants.find((one) => one.name === name)?.schema;
  const choose = (provider: string) => {
    setModel(
      firstGuess(
        name,
        known.find((one) => one.name === provider),
      ),
    );
    setKey(""); // one provider's key must not go to another
    test.reset();
  };
  const common = Object.entries(variant(asText(model.provider))?.properties ?? {})
    .filter(([name, field]) => asObject(field)["x-common"] && name !== "price")
    .map(([name]) => name);
  const problems = test.error instanceof ApiError ? test.error.problems : [];
  const keyHint = stored
    ? `Leave it empty to use the secret ${usual}.`
    : `It is stored encrypted, as a secret, and never shown again.${usual ? "" : " A server on your own machine often needs none."}`;
  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        test.mutate();
      }}
    >
      <Field label="Provider" hint={variant(asText(model.provider))?.description}>
        <Select value={asText(model.provider)} onChange={(event) => choose(event.target.value)}>
          {known.map(({ name }) => (
            <option key={name} value={name}>
              {humanise(name)}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="API key" hint={keyHint}>
        <Input type="password" autoComplete="new-password" value={key} onChange={(event) => setKey(event.target.value)} />
      </Field>
      <Form id="first-model" schema={schema} value={model} problems={problems} onChange={(next) => setModel(asObject(next))}>
        <Fields key={asText(model.provider)} except={["name", "provider", "api_key", "description"]} common={common} />
      </Form>
      <Failure
        error={problems.some(({ path }) => path?.length && path[0] !== "api_key") ? "Correct the fields that are marked." : test.error}
      />
      <Button type="submit" look="primary" className="w-full" busy={test.isPending}>
        {test.isPending ? "Asking the model…" : "Test and continue"}
      </Button>
    </form>
  );
}
