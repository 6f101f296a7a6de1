import { queryOptions } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, hasStatus } from "@/api/client";
import { root } from "@/lib/place";

export const setupQuery = queryOptions({ queryKey: ["setup"], queryFn: () => api.get("/setup") });
export const projectsQuery = queryOptions({ queryKey: ["projects"], queryFn: async () => (await api.get("/projects")).items });

/** This page's path below the server's address. */
export const here = () => `/${location.pathname.slice(root.length)}`;

const lastKey = `beadle:${root}:project`;
export const rememberProject = (id: string) => localStorage.setItem(lastKey, id);
export const lastProject = () => localStorage.getItem(lastKey);

export async function signOut() {
  // A session that has ended by itself is as good.
  await api.delete("/sessions/current").catch((error: unknown) => hasStatus(error, 401) || Promise.reject(error));
  location.assign(root);
}

/** The token after the # of a link. Another link to the same page loads nothing, so it is watched. */
export function useLinkToken() {
  const [token, setToken] = useState(location.hash.slice(1));
  useEffect(() => {
    const read = () => setToken(location.hash.slice(1));
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, []);
  return token;
}
