import { readFile } from "node:fs/promises";
import type { BrowserContext, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { toFragment } from "../src/state/link";
import { toWork, type Draft } from "../src/state/work";
import { openSite, type Site } from "./browser";

let site: Site;
const contexts: BrowserContext[] = [];
const mishaps: string[] = [];

beforeAll(async () => {
  site = await openSite();
});
afterAll(() => site.close());

// Whatever a test does, the page must throw nothing, and ask nothing of anyone but files of its own site.
afterEach(async () => {
  for (const context of contexts.splice(0)) await context.close();
  expect(mishaps.splice(0)).toEqual([]);
});

export const linkTo = (draft?: Draft): string => site.address + (draft ? toFragment(toWork(draft)) : "");

/** A new user, at the front door or with a link to this work. */
export async function visit(draft?: Draft, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await site.browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  contexts.push(context);
  context.setDefaultTimeout(20_000);
  context.on("weberror", (error) => mishaps.push(error.error().message));
  context.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
  context.on("dialog", (dialog) => mishaps.push(`a dialog: ${dialog.message()}`));
  context.on("request", (request) => {
    if (!request.url().startsWith(site.address) || request.method() !== "GET") mishaps.push(request.url());
  });
  const page = await context.newPage();
  await page.goto(linkTo(draft));
  return page;
}

export const example = (name: string): Promise<string> =>
  readFile(new URL(`../../examples/${name}`, import.meta.url), "utf8");

export const button = (page: Page, name: string | RegExp): Locator =>
  page.getByRole("button", { name, exact: true });
export const choose = (page: Page, name: string): Promise<void> =>
  page.getByRole("radio", { name, exact: true }).check();
export const editor = (page: Page, name = "The model as text"): Locator =>
  page.getByRole("textbox", { name });
export const node = (page: Page, name: string): Locator =>
  page.locator("#canvas .bubble").filter({ has: page.getByText(name, { exact: true }) });

/** Assertions on its text, which wait for it to come about. */
export const textOf = (locator: Locator) =>
  expect.poll(async () => (await locator.allTextContents()).join("\n"));
export const countOf = (locator: Locator) => expect.poll(() => locator.count());
export const panel = (page: Page) => textOf(page.locator(".panel"));
export const model = (page: Page) => textOf(editor(page).locator(".cm-line"));

export async function type(field: Locator, text: string): Promise<void> {
  await field.press("ControlOrMeta+a");
  await field.page().keyboard.insertText(text);
}

export async function centreOf(locator: Locator): Promise<[number, number]> {
  const box = await locator.boundingBox();
  if (!box) throw new Error("It is not on the screen.");
  return [box.x + box.width / 2, box.y + box.height / 2];
}

export async function drag(page: Page, from: [number, number], to: [number, number]): Promise<void> {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

export async function dropFile(page: Page, name: string, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

export async function downloaded(page: Page, name: string): Promise<string> {
  await button(page, "Download").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText(name, { exact: true }).click(),
  ]);
  expect(download.suggestedFilename()).toBe(name);
  return readFile(await download.path(), "utf8");
}
