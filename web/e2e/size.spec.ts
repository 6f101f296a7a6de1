import { expect, password, signIn, test } from "./harness";

test("whichever screen comes first is under 250 KB", async ({ browser, beadle, model }) => {
  await beadle.apply(`${model.yaml}---\n{kind: agent, name: helper}`);
  await beadle.call("POST", "/users", { email: "first@example.com", password });
  const screens = [
    { role: "", path: "/", shows: "Sign in" },
    { role: "builder", path: "/", shows: "helper" },
    { role: "viewer", path: "/", shows: "helper" },
    { role: "admin", path: "/p/default/approvals", shows: "Decided" },
  ];
  for (const { role, path, shows } of screens) {
    const page = await browser.newPage(); // with an empty cache
    if (role) await signIn(page, beadle, role);
    const sizes = new Map<string, Promise<number>>();
    page.on("requestfinished", (request) => {
      if (!sizes.has(request.url()))
        sizes.set(
          request.url(),
          request.sizes().then((size) => size.responseBodySize),
        );
    });
    await page.goto(beadle.url + path, { waitUntil: "networkidle" });
    await page.getByText(shows).first().waitFor();
    const bytes = (await Promise.all(sizes.values())).reduce((sum, size) => sum + size);
    console.log(`${new URL(page.url()).pathname}: ${Math.round(bytes / 1000)} KB`);
    expect.soft(bytes, page.url()).toBeLessThan(250_000);
    expect(bytes).toBeGreaterThan(50_000);
    await page.close();
  }
});
