import createClient, { type Client, type MaybeOptionalInit, type MethodResponse } from "openapi-fetch";
import type { PathsWithMethod, RequiredKeysOf } from "openapi-typescript-helpers";
import { asObject, asText, parseJson } from "@/lib/json";
import { project, serverUrl } from "@/lib/place";
import type { paths } from "./schema";
import type { Problem } from "./types";

export class ApiError extends Error {
  constructor(
    message: string,
    /** Zero if there was no answer. */
    readonly status: number,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]) => error instanceof ApiError && statuses.includes(error.status);

/** The server could not be reached, so the same call may work later. */
export const unreachable = (error: unknown) => !(error instanceof ApiError) || hasStatus(error, 0, 502, 503, 504);

/** Gives undefined in place of a 404. */
export const orMissing = <T>(call: Promise<T>) =>
  call.catch((error: unknown) => (hasStatus(error, 404) ? undefined : Promise.reject(error)));

/** Fired on window when the session turns out to have ended. */
export const signedOut = "beadle:signed-out";

/** Sends a request as the signed-in user, and throws an ApiError for any answer but a success. */
export async function send(request: Request): Promise<Response> {
  request.headers.set("Beadle-Console", "1"); // no other site can send it, so the cookie counts only with it
  if (project) request.headers.set("Beadle-Project", project);
  const response = await fetch(request).catch((error: unknown) => {
    throw request.signal.aborted ? error : new ApiError("The server cannot be reached. Check your connection.", 0);
  });
  if (response.ok) return response;
  if (response.status === 401 && !request.url.endsWith("/me")) dispatchEvent(new Event(signedOut));
  const failure = asObject(await response.json().catch(() => undefined)); // a proxy's error page is not JSON
  const detail = asText(failure.detail) || `The server answered with HTTP ${response.status}.`;
  throw new ApiError(detail, response.status, failure.errors as Problem[] | undefined);
}

export const apiUrl = (path: string) => serverUrl(`/api/v1${path}`);

const client = createClient<paths>({ baseUrl: apiUrl(""), fetch: send });

type Verb = "get" | "put" | "post" | "patch" | "delete";
type Options<Init> = RequiredKeysOf<Init> extends never ? [init?: Init] : [init: Init];
type Call<V extends Verb> = <P extends PathsWithMethod<paths, V>, Init extends MaybeOptionalInit<paths[P], V>>(
  path: P,
  ...init: Options<Init>
) => Promise<MethodResponse<Client<paths>, V, P>>;

function call<V extends Verb>(verb: V): Call<V> {
  const request = client.request as (verb: Verb, path: string, init: object) => Promise<{ data?: string }>;
  return (async (path: string, init?: object) => {
    const { data } = await request(verb, path, { ...init, parseAs: "text" });
    return data ? parseJson(data) : undefined;
  }) as Call<V>;
}

/** The public API, typed by its OpenAPI document. Each call gives the answer's body, or throws an ApiError. */
export const api = { get: call("get"), put: call("put"), post: call("post"), patch: call("patch"), delete: call("delete") };
