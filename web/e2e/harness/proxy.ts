import { request } from "node:http";
import { serve } from "./serve";

/** A reverse proxy that passes on only what lies under a path, and gives the upstream's own name as Host, as nginx does. */
export async function reverseProxy(path: string) {
  const proxy = { upstream: "", strips: false, refused: [] as string[] };
  const server = await serve(({ method, url = "", headers: { host: _, ...headers } }, body, response) => {
    if (!url.startsWith(`${path}/`)) {
      proxy.refused.push(url);
      return response.writeHead(404).end();
    }
    const sent = request(proxy.upstream + url.slice(proxy.strips ? path.length : 0), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    sent.on("error", () => response.destroy()).end(body);
  });
  return Object.assign(proxy, server, { url: server.url + path });
}
