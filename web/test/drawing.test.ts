import { expect, test } from "vitest";
import { button, centreOf, countOf, drag, editor, model, node, panel, textOf, type, visit } from "./page";

const chain = "# A remark.\ndag { X -> M -> Y }\nquery P(Y | do(X))\n";

test("the mouse draws, the text and the answer follow, and undo goes back", async () => {
  const page = await visit({ text: chain });
  const at = (name: string) => centreOf(node(page, name));
  const [x, y] = [await at("X"), await at("Y")];
  await button(page, "Hidden cause").click();
  await drag(page, x, y);
  await model(page).toMatch(/^# A remark[^]*X <-> Y[^]*query P\(Y \| do\(X\)\)/);
  await panel(page).toContain("front-door");
  await button(page, "Arrow").click();
  await drag(page, x, y);
  await panel(page).toContain("not identifiable");
  expect((await at("X"))[0]).toBeCloseTo(x[0], -0.7);

  await drag(page, y, x);
  await textOf(page.getByRole("alert")).toContain("cycle");

  await button(page, "Undo").click();
  await panel(page).toContain("front-door");
  await page.keyboard.press("ControlOrMeta+z");
  await model(page).toBe(chain);
  await button(page, "Redo").click();
  await model(page).toContain("X <-> Y");
});

test("a node is added, named, joined, moved, marked and deleted", async () => {
  const page = await visit({ text: chain });
  const [x, y] = await centreOf(node(page, "M"));
  await page.mouse.dblclick(x, y - 110);
  await countOf(page.locator(".node-name:focus")).toBe(1);
  await page.keyboard.type("Social class\n");
  const added = node(page, "Social class");
  await countOf(added).toBe(1);
  for (const to of ["X", "Y"]) {
    await drag(page, await centreOf(page.locator(".handle").first()), await centreOf(node(page, to)));
    await model(page).toContain(`"Social class" -> ${to}`);
  }
  await panel(page).toContain("back-door");

  const before = await editor(page).textContent();
  await drag(page, await centreOf(added), [x + 40, y + 100]);
  await textOf(editor(page)).not.toBe(before);
  expect((await centreOf(added))[1]).toBeCloseTo(y + 100, -0.7);

  await button(page, "latent").click();
  await panel(page).toContain("front-door");
  await button(page, "Delete").click();
  await model(page).not.toContain("Social");
});

test("the keyboard alone builds a model from nothing", async () => {
  const page = await visit({});
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  for (let i = 0; i < 30 && (await page.locator("#canvas:focus").count()) === 0; ++i) await press("Tab");
  for (const [name, key, role] of [
    ["Drug", "e", "exposure"],
    ["Cure", "o", "outcome"],
  ] as const) {
    await press("n");
    await countOf(page.locator(".node-name:focus")).toBe(1);
    await page.keyboard.type(`${name}\n`);
    await countOf(node(page, name)).toBe(1);
    await press(key);
    await countOf(page.getByRole("option", { name: `${name}, ${role}` })).toBe(1);
  }
  await press("ArrowRight", "a", "ArrowRight", "Enter");
  await model(page).toContain("Drug -> Cure");
  await panel(page).toContain("is identifiable");
  await press("h", "ArrowRight", "Enter");
  await panel(page).toContain("not identifiable");

  const [, y] = await centreOf(node(page, "Drug"));
  await press("Shift+ArrowDown", "Shift+ArrowDown");
  await expect.poll(async () => (await centreOf(node(page, "Drug")))[1]).toBeCloseTo(y + 32, -0.7);
  await press("Escape", "ArrowLeft", "Delete");
  await panel(page).toContain("is identifiable");
});

test("fingers draw on a phone, where nothing is wider than the screen", async () => {
  const page = await visit(
    { text: chain },
    { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
  );
  await button(page, "Hidden cause").tap();
  await node(page, "X").tap();
  await node(page, "Y").tap();
  await panel(page).toContain("front-door");

  await button(page, "Node").tap();
  await countOf(page.locator(".node-name:focus")).toBe(1);
  await page.keyboard.type("Age");
  await button(page, "adjusted").tap();
  await countOf(page.getByRole("option", { name: "Age, adjusted", selected: true })).toBe(1);
  for (const view of [/front page/, "Practise"]) {
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await button(page, view).tap();
    await page.locator(".figure .bubble").first().waitFor();
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("other formats are drawn, and can be edited in the picture", async () => {
  const page = await visit({});
  const formats = {
    "digraph { A -> B }": "A\nB",
    "y ~ x + z": "x\ny\nz",
    "from,to\nRain,Wet\n": "Rain\nWet",
  };
  for (const [text, names] of Object.entries(formats)) {
    await type(editor(page), text);
    await textOf(page.locator("#canvas text")).toBe(names);
  }
  await panel(page).toContain("What would you like to know?");
  await page.locator("#canvas").evaluate((canvas) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "[Rain][Mud|Rain]");
    canvas.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await countOf(node(page, "Mud")).toBe(1);
  await node(page, "Rain").click();
  await button(page, "exposure").click();
  await model(page).toMatch(/dag \{[^]*Rain \[exposure/);
});

test("an error is underlined in its place", async () => {
  const page = await visit({ text: "# 🚬\r\ndag { Smoking -> Cancer }\r\nquery P(Cancer | do(Smokng))" });
  await textOf(page.locator(".cm-lintRange-error")).toBe("Smokng");
  await panel(page).toContain("Did you mean Smoking?");
  await type(editor(page), chain);
  await countOf(page.locator(".cm-lintRange-error")).toBe(0);
});

test("dark mode follows the system, unless it is switched", async () => {
  const page = await visit({ text: chain }, { colorScheme: "dark" });
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
  expect(await isDark()).toBe(true);
  await button(page, "Light or dark").click();
  await page.reload();
  expect(await isDark()).toBe(false);
});
