import { generateKeyPairSync, sign } from "node:crypto";
import { sendJson, serve } from "./serve";

const encode = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");

/** An OpenID Connect provider that vouches at once for whoever email names. Its code is the sign-in's nonce. */
export async function identityProvider() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const provider = { email: "", url: "" };
  const server = await serve((request, body, response) => {
    const { url, email } = provider;
    const { pathname, searchParams: asked } = new URL(request.url ?? "", url);
    if (pathname === "/keys") return sendJson(response, { keys: [publicKey.export({ format: "jwk" })] });
    if (pathname === "/auth") {
      return response
        .writeHead(302, { Location: `${asked.get("redirect_uri")}?state=${asked.get("state")}&code=${asked.get("nonce")}` })
        .end();
    }
    if (pathname === "/token") {
      const nonce = new URLSearchParams(body).get("code");
      const claims = { iss: url, aud: "beadle", sub: email, email, email_verified: true, nonce, exp: Math.round(Date.now() / 1000) + 600 };
      const text = `${encode({ alg: "RS256" })}.${encode(claims)}`;
      const signature = sign("sha256", Buffer.from(text), privateKey).toString("base64url");
      return sendJson(response, { access_token: "unused", token_type: "Bearer", id_token: `${text}.${signature}` });
    }
    sendJson(response, { issuer: url, authorization_endpoint: `${url}/auth`, token_endpoint: `${url}/token`, jwks_uri: `${url}/keys` });
  });
  return Object.assign(provider, server);
}
