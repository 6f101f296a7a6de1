import { expect, signIn, test } from "./harness";
import { Beadle } from "./harness/beadle";
import { identityProvider } from "./harness/identity";
import { reverseProxy } from "./harness/proxy";
import { serve } from "./harness/serve";

// This test breaks the page's policy on purpose, so it has a page that the harness does not watch.
test("the browser holds the content policy, and another origin's page cannot use the session", async ({ context, beadle }) => {
  const page = await context.newPage();
  const fetched: string[] = [];
  const other = await serve(({ url = "" }, _, response) => {
    if (url.startsWith("/leak")) fetched.push(url);
    response.writeHead(200, { "Content-Type": "text/html" }).end(`<iframe src="${beadle.url}/p/default/settings"></iframe>`);
  });
  await signIn(page, beadle);
  await page.goto(`${beadle.url}/p/default/settings`);
  await expect(page.getByText("The project is running")).toBeVisible();
  expect(await page.evaluate(() => document.cookie + JSON.stringify([localStorage, sessionStorage]))).not.toContain("bds_");

  const blocked = await page.evaluateHandle((url) => {
    const directives = new Set<string>();
    addEventListener("securitypolicyviolation", (event) => directives.add(event.effectiveDirective));
    const markup = `<script>document.title = "ran"</script><img src="${url}/leak"><style>* { display: none }</style>`;
    document.body.append(document.createRange().createContextualFragment(markup));
    fetch(`${url}/leak`).catch(() => {});
    return directives;
  }, other.url);
  await expect
    .poll(() => blocked.evaluate((all) => [...all].sort()))
    .toEqual(["connect-src", "img-src", "script-src-elem", "style-src-elem"]);
  await expect(page).not.toHaveTitle("ran");
  expect(fetched).toEqual([]);

  // Another port of the same host is the same site, so the browser does send the cookie.
  const framing = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await page.goto(other.url);
  await framing;
  const plain = page.waitForResponse((response) => response.request().method() === "POST");
  const withHeader = await page.evaluate(async (url) => {
    const call = { method: "POST", credentials: "include", body: '{"name": "forged"}' } as const;
    await fetch(url, { ...call, mode: "no-cors" }).catch(() => {});
    return fetch(url, { ...call, headers: { "Beadle-Console": "1" } }).then(
      () => "sent",
      () => "refused",
    );
  }, `${beadle.url}/api/v1/keys`);
  expect([(await plain).status(), withHeader]).toEqual([401, "refused"]);
  expect(await beadle.call("GET", "/keys")).toMatchObject({ items: [] });
  other.close();
});

test("under a proxy's sub-path, single sign-on accepts an invitation and an answer streams", async ({ page, model }) => {
  const [proxy, identity] = await Promise.all([reverseProxy("/team/beadle"), identityProvider()]);
  const beadle = await Beadle.start("--public-url", proxy.url, "--oidc-issuer", identity.url, "--oidc-client-id", "beadle");
  proxy.upstream = beadle.url;
  try {
    await beadle.apply(`${model.yaml}---\n{kind: agent, name: helper}`);
    const { link } = await beadle.call<{ link: string }>("POST", "/invitations", { email: "guest@example.com", role: "builder" });
    await page.goto(link);
    identity.email = "stranger@example.com";
    await page.getByRole("link", { name: "single sign-on" }).click();
    await expect(page.getByRole("alert")).toContainText("stranger@example.com has no account here");
    identity.email = "guest@example.com";
    await page.getByRole("link", { name: "single sign-on" }).click();
    await page.getByRole("button", { name: "Join", exact: true }).click();
    await expect(page).toHaveURL(`${proxy.url}/p/default/agents`);

    proxy.strips = true;
    await page.context().clearCookies();
    await page.goto(`${proxy.url}/p/default/agents/helper?tab=test`);
    await page.getByRole("link", { name: "single sign-on" }).click();
    const chat = page.getByRole("log");
    model.script = async function* () {
      yield "The first half";
      await chat.getByText("The first half").waitFor();
      yield " and the second.";
    };
    await page.getByRole("form", { name: "New message" }).getByRole("textbox").fill("Hello");
    await page.keyboard.press("Enter");
    await expect(chat).toContainText("The first half and the second.");
    await expect(page).toHaveURL(`${proxy.url}/p/default/agents/helper?tab=test`);
    expect(proxy.refused).toEqual([]);
  } finally {
    await beadle.close();
    proxy.close();
    identity.close();
  }
});
