import { expect, test } from "vitest";
import { fromFragment, toFragment } from "../src/state/link";
import { toWork } from "../src/state/work";
import {
  button,
  choose,
  countOf,
  dropFile,
  editor,
  linkTo,
  model,
  node,
  panel,
  textOf,
  type,
  visit,
} from "./page";

const mine = "dag { Mine -> Own } query P(Own | do(Mine))";
const theirs = "dag { A -> B } query P(B | do(A))";

test("work survives a reload, and a link that is opened over it", async () => {
  const page = await visit({ text: theirs });
  await type(editor(page), mine);
  await page.reload();
  await model(page).toBe(mine);

  await page.goto(linkTo({ text: theirs }));
  await model(page).toBe(theirs);
  await type(editor(page), `${theirs} # changed`);
  await button(page, "Examples").click();
  await countOf(page.locator(".saved")).toBe(2);
  await button(page, "Delete").last().click();
  await countOf(page.locator(".saved")).toBe(1);
  await button(page, "Undo").click();
  await page.locator(".saved .card", { hasText: "Mine" }).click();
  await model(page).toBe(mine);
});

test("a link holds everything but the data, which are not stored either", async () => {
  const page = await visit({ text: theirs }, { permissions: ["clipboard-read", "clipboard-write"] });
  await choose(page, "Your proof");
  await type(editor(page, "Your proof"), "P(b | do(a)) = P(b | a)");
  await dropFile(page, "secret.csv", "A,B\nsecret,1\nsecret,0\nother,1\n");
  await choose(page, "Exact values");
  await panel(page).toContain("1/2");
  await button(page, "Share").click();
  await textOf(page.getByRole("alert")).toContain("copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(fromFragment(new URL(link).hash)).toEqual(
    toWork({ text: theirs, proof: "P(b | do(a)) = P(b | a)", tab: "data", dataJob: "eval" }),
  );
  expect(JSON.stringify(await page.context().storageState({ indexedDB: true }))).not.toContain("secret");

  const other = await visit();
  await other.goto(link);
  await panel(other).toContain("Drop a CSV");
  await choose(other, "Your proof");
  await panel(other).toContain("The proof is valid");
});

test("a damaged link is reported", async () => {
  const page = await visit();
  await page.goto(linkTo({ text: mine }).slice(0, -20));
  await textOf(page.getByRole("alert")).toContain("damaged");
  expect(() => fromFragment(toFragment({ ...toWork({}), ...{ more: 1 } }))).toThrow("more");
  expect(() => fromFragment(toFragment(toWork({ text: "x".repeat(3e7) })))).toThrow("too long");
});

test("hostile names stay text everywhere", async () => {
  const [x, y] = ["<img src=x onerror=alert(1)>", "'></text></svg><script>alert(2)</script>"];
  const text = `# <iframe>\ndag { __proto__ -> "${x}" -> "${y}"  __proto__ -> "${y}" }\nquery P("${y}" | do("${x}"))`;
  const proof = `P("${y}" | do("${x}")) = P("${y}")`;
  const page = await visit({ text, proof, proofName: "<img src=y>", options: { derive: { budget: "100" } } });
  const injected = page.locator("main :is(img:not(.cm-widgetBuffer), script, iframe)");
  await countOf(node(page, y)).toBe(1);
  await dropFile(page, "<img src=z>.csv", `__proto__,${x},${y}\n0,0,<iframe>\n0,1,b\n`);
  await choose(page, "Exact values");
  for (const tab of ["Data", "Answer", "Adjustment", "Assumptions", "Your proof"]) {
    await choose(page, tab);
    await textOf(page.locator(".panel .result")).toContain(x);
    expect(await injected.count()).toBe(0);
  }
  await button(page, "Examples").click();
  await textOf(page.locator(".saved")).toContain(x);
  expect(await injected.count()).toBe(0);
});

test("the page's policy lets no markup run a script", async () => {
  const page = await visit();
  page.context().removeAllListeners("console");
  const blocked = await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        document.body.insertAdjacentHTML("beforeend", '<img src="data:," onerror="alert(1)">');
      }),
  );
  expect(blocked).toBe("script-src-attr");
});

test("a long job shows progress, and can be stopped or overtaken", async () => {
  const text = "model { X ~ normal(0, 1)  Y := X * X * X }\nquery E[Y]";
  const page = await visit({
    text,
    tab: "data",
    dataJob: "eval",
    options: { eval: { samples: "1000000000" } },
  });
  await page.getByRole("progressbar").waitFor();
  await button(page, "Stop").click();
  await panel(page).toContain("It was stopped");
  await button(page, "Run again").click();
  await page.getByRole("progressbar").waitFor();
  await choose(page, "Answer");
  await type(editor(page), mine);
  await panel(page).toMatch(/Own.*is identifiable/);
});

test("a crash of the engine loses no work", async () => {
  const page = await visit({ text: theirs });
  await panel(page).toContain("is identifiable");
  await node(page, "A").waitFor();
  page.context().removeAllListeners("weberror");
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      globalThis.postMessage = () => {
        throw new Error("out of memory");
      };
    });
  }
  await type(editor(page), mine);
  await panel(page).toContain("The engine failed");
  await model(page).toBe(mine);
  await button(page, "Run again").click();
  await panel(page).toMatch(/Own.*is identifiable/);
  await button(page, "Draw again").click();
  await countOf(node(page, "Mine")).toBe(1);
});
