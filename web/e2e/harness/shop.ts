import { sendJson, serve } from "./serve";

/** A shop with one order, at GET /orders/A1. Anything may be posted to it, and is kept in posted. */
export async function openShop() {
  const posted: { path: string; body: string }[] = [];
  const server = await serve(({ method, url = "" }, body, response) => {
    if (method !== "GET") return sendJson(response, { id: `R${posted.push({ path: url, body })}` });
    if (url !== "/orders/A1") return sendJson(response, { error: "there is no such order" }, 404);
    sendJson(response, { id: "A1", status: "shipped", total: 80, items: [{ name: "kettle" }] });
  });
  return { ...server, posted };
}
