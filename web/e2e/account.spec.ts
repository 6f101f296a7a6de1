import type { Page } from "@playwright/test";
import { expect, look, password, test } from "./harness";

async function enter(page: Page, email: string, typed = password) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(typed);
  await page.getByLabel("Password").press("Enter");
}

test("a first start goes from the set-up link to a first answer", async ({ page, beadle, model }) => {
  await page.goto(beadle.url);
  await expect(page.getByText("This server has no account yet")).toBeVisible();
  const link = beadle.output.match(/http\S+\/setup#\S+/)?.[0] ?? "";
  await page.goto(link);
  await enter(page, "owner@example.com", "short");
  await expect(page.getByLabel("Password")).toHaveAccessibleDescription(/has 5 characters/);
  await look(page, "setup");
  await enter(page, "owner@example.com");

  await page.getByLabel("Provider").selectOption("Anthropic");
  await expect(page.getByLabel("Model", { exact: true })).toHaveValue(/claude/);
  await page.getByLabel("Provider").selectOption("Azure");
  await expect(page.getByLabel("Base URL")).toBeEmpty();
  await page.getByLabel("Provider").selectOption("OpenAI-compatible");
  await page.getByLabel("Base URL").fill(model.url);
  await page.getByLabel("API key").fill("a-wrong-key");
  model.script = () => ({ status: 401, error: "Incorrect API key provided" });
  await page.getByRole("button", { name: "Test and continue" }).click();
  await expect(page.getByRole("alert")).toContainText("Incorrect API key provided");
  await look(page, "start-model");
  expect(await beadle.call("GET", "/secrets")).toMatchObject({ items: [] });
  expect(await beadle.call("GET", "/definitions")).toMatchObject({ items: [] });

  model.script = ({ role, last, tools: [tool] }) =>
    role === "tool"
      ? `I looked: ${last}`
      : tool
        ? { call: tool, with: tool === "local_time" ? { city: "Lisbon" } : { order: "A1" } }
        : "ready";
  await page.getByLabel("API key").fill("the-right-key");
  await page.getByRole("button", { name: "Test and continue" }).click();
  await expect(page.getByText("and it calls tools")).toBeVisible();
  await page.getByRole("radio", { name: "Support" }).check();
  await look(page, "start-template");
  await page.getByRole("button", { name: "Create and try it" }).click();
  await page.getByRole("button", { name: "Where is order A1?" }).click();
  await expect(page.getByRole("log")).toContainText("I looked: Order A1");
  expect(await beadle.call("GET", "/definitions/model/main")).toMatchObject({ spec: { api_key: "{{secrets.MODEL_KEY}}" } });
  expect(await beadle.call("GET", "/definitions/settings/project")).toMatchObject({ spec: { models: { chat: "main" } } });

  await page.goto(link);
  await expect(page.getByRole("heading", { name: "This server is set up" })).toBeVisible();
});

test("someone with an account joins a project whose model is not yet its default", async ({ page, beadle, model }) => {
  await beadle.apply(model.yaml.split("---")[0] ?? "");
  await beadle.call("POST", "/projects", { id: "other" });
  await beadle.call("POST", "/users", { email: "admin@example.com", password, project: "other" });
  const { link } = await beadle.call<{ link: string }>("POST", "/invitations", { email: "admin@example.com", role: "admin" });
  await page.goto(link);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in and join" }).click();
  await page.getByRole("button", { name: "Use main" }).click();
  await expect(page.getByText("need a default model")).toHaveCount(0);
  await page.getByRole("button", { name: "Create and try it" }).click();
  await expect(page).toHaveURL(/\/p\/default\/agents\/support/);
});

test("an invited viewer joins by a link, and sees only what the role allows", async ({ page, beadle, open }) => {
  await open("/settings/members");
  await page.getByRole("button", { name: "Invite" }).click();
  await page.getByLabel("Email").fill("owner@example.com");
  await page.getByRole("radio", { name: "Viewer" }).check();
  await page.getByRole("button", { name: "Make a link" }).click();
  await expect(page.getByLabel("Email")).toHaveAccessibleDescription(/a member already/);
  await look(page, "invite");
  await page.getByLabel("Email").fill("guest@example.com");
  await page.getByRole("button", { name: "Make a link" }).click();
  const link = await page.getByRole("region", { name: "Invitation link" }).innerText();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("table", { name: "Invitations" })).toContainText("guest@example.com");
  await look(page, "members");

  await page.goto(link);
  await expect(page.getByText("guest@example.com is invited as viewer")).toBeVisible();
  await page.getByLabel("Password").fill(password);
  await look(page, "join");
  await page.getByRole("button", { name: "Create account and join" }).click();
  await expect(page).toHaveURL(/\/p\/default\/chat/);
  await page.getByRole("link", { name: "Settings" }).click();
  const tabs = page.getByRole("navigation", { name: "Settings" }).getByRole("link");
  await expect(tabs).toHaveText(["General", "Models", "Connections"]);
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
  await page.getByRole("button", { name: "Project: default" }).click();
  await expect(page.getByRole("menuitem")).toHaveText([/default/]);
  await page.goto(`${beadle.url}/p/default/settings/keys`);
  await expect(page.getByText("Your role does not include this")).toBeVisible();

  await beadle.call("PUT", "/members/guest@example.com", { role: "admin" });
  await page.goto(`${beadle.url}/p/default/settings/members`);
  await expect(page.getByRole("row", { name: "owner@example.com" }).locator("select, button")).toHaveCount(0);
  await expect(page.getByLabel("Role of guest@example.com").getByRole("option")).toHaveText(["Viewer", "Builder", "Admin"]);
  await page.goto(link);
  await expect(page.getByRole("heading", { name: "This invitation does not work" })).toBeVisible();
});

test("a session ends and begins in place, and its owner changes password and project", async ({ page, beadle, open }) => {
  await open("/settings/models");
  await expect(page.getByRole("table", { name: "Models" })).toBeVisible();
  await page.context().clearCookies();
  await page.getByRole("link", { name: "API keys" }).click();
  await expect(page.getByText("Your session has ended")).toBeVisible();
  await enter(page, "owner@example.com", "not the password");
  await expect(page.getByLabel("Password")).toHaveAccessibleDescription(/password is wrong/);
  await look(page, "sign-in");
  await enter(page, "owner@example.com");
  await expect(page.getByText("No API keys yet")).toBeVisible();

  await page.getByRole("button", { name: "Account:" }).click();
  await page.getByRole("menuitem", { name: "Change password" }).click();
  await page.getByLabel("Current password").fill(password);
  await page.getByLabel("New password").fill("a different password");
  await page.getByRole("button", { name: "Save password" }).click();
  await expect(page.getByText("Your password is changed")).toBeVisible();

  await page.getByRole("button", { name: "Project: default" }).click();
  await page.getByRole("menuitem", { name: "New project" }).click();
  await expect(page.getByLabel("Name")).toBeFocused();
  await page.keyboard.type("Second Shop\n");
  await expect(page).toHaveURL(/\/p\/second-shop\/start/);
  await page.getByRole("button", { name: "Account:" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await enter(page, "owner@example.com", "a different password");
  await page.getByRole("button", { name: "Project: second-shop" }).click();
  await page.getByRole("menuitem", { name: "default" }).click();
  await expect(page.getByRole("button", { name: "Project: default" })).toBeVisible();

  await page.goto(`${beadle.url}/p/another`);
  await expect(page.getByRole("heading", { name: "You are not a member of the project another" })).toBeVisible();
  await look(page, "not-a-member");
});
