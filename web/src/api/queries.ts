import { QueryClient, queryOptions, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import type { Schema } from "@/forms/schema";
import { formatMoney } from "@/lib/format";
import { asObject, asText, getAt, sharing } from "@/lib/json";
import type { Ref } from "@/lib/names";
import { api, orMissing, unreachable } from "./client";
import type { Scope } from "./types";

export const queries = new QueryClient({
  defaultOptions: {
    // A server on this machine answers even when the browser is offline.
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 2 && unreachable(error),
      staleTime: 2000,
      structuralSharing: sharing, // the library's own turns a long number into an object
    },
    mutations: { networkMode: "always" },
  },
});

/** Has every query whose key begins with one of these read again. */
export const refresh = (...keys: string[]) => Promise.all(keys.map((key) => queries.invalidateQueries({ queryKey: [key] })));

export const meQuery = queryOptions({ queryKey: ["me"], queryFn: () => api.get("/me"), staleTime: 30_000 });
export const useMe = () => useSuspenseQuery(meQuery).data;
export const useCan = (scope: Scope) => useMe().scopes.includes(scope);

export const schemaQuery = queryOptions({
  queryKey: ["schema"],
  queryFn: async () => ((await api.get("/schema")) as { $defs: Record<string, Schema> }).$defs,
  staleTime: Number.POSITIVE_INFINITY,
});

export const definitionsQuery = queryOptions({ queryKey: ["definitions"], queryFn: async () => (await api.get("/definitions")).items });

/** The published definitions of some kinds. */
export const usePublished = (...kinds: string[]) =>
  useQuery(definitionsQuery).data?.filter((def) => def.version > 0 && kinds.includes(def.kind)) ?? [];

/** A published definition, or null. */
export const definitionQuery = ({ kind, name, version }: Ref) =>
  queryOptions({
    queryKey: ["definitions", kind, name, version],
    queryFn: async () =>
      (await orMissing(api.get("/definitions/{kind}/{name}", { params: { path: { kind, name }, query: { version } } }))) ?? null,
  });

export const versionsQuery = ({ kind, name }: Ref) =>
  queryOptions({
    queryKey: ["definitions", kind, name, "versions"],
    queryFn: async () =>
      (await orMissing(api.get("/definitions/{kind}/{name}/versions", { params: { path: { kind, name } } })))?.items ?? [],
  });

export const secretsQuery = queryOptions({ queryKey: ["secrets"], queryFn: async () => (await api.get("/secrets")).items });
export const pauseQuery = queryOptions({ queryKey: ["pause"], queryFn: () => api.get("/pause"), refetchInterval: 15_000 });

/** The project's published settings. */
export function useSettings() {
  const enabled = usePublished("settings").length > 0;
  return asObject(useQuery({ ...definitionQuery({ kind: "settings", name: "project" }), enabled }).data?.spec);
}

/** The model of an agent or prompt that names none. */
export const useDefaultModel = () => asText(getAt(useSettings(), ["models", "chat"])) || undefined;

/** Returns a function that writes a cost in the project's currency. */
export function useMoney() {
  const currency = asText(useSettings().currency) || "USD";
  return (amount: number) => formatMoney(amount, currency);
}
