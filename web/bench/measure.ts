// Prints the site's size, the time to its first answer, and the time from an edit to the next answer.
import { readFileSync, readdirSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { toFragment } from "../src/state/link";
import { toWork } from "../src/state/work";
import { openSite } from "../test/browser";

function report(what: string, times: number[]): void {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.round(share * (sorted.length - 1))]?.toFixed(0) ?? "";
  console.log(
    `${what}: median ${at(0.5)} ms, 90th percentile ${at(0.9)}, most ${at(1)} (${times.length} runs)`,
  );
}

/** 30 nodes, each with two earlier parents at random, and five hidden causes. */
function randomModel(seed: number, placed: boolean): string {
  const below = (bound: number) => (seed = (seed * 48271) % 2147483647) % bound;
  const lines = Array.from(
    { length: 29 },
    (_, i) => `{V${below(i + 1)} V${Math.max(i - below(4), 0)}} -> V${i + 1}`,
  );
  for (let i = 0; i < 5; ++i) lines.push(`V${below(15)} <-> V${15 + below(15)}`);
  for (let i = 0; placed && i < 30; ++i) lines.push(`V${i} [pos="${Math.floor(i / 5)},${i % 5}"]`);
  return `dag {\n${lines.join("\n")}\n}\nquery P(V29 | do(V${5 + below(20)}))\n`;
}

/** In the page. The time at which the answer, or the picture too, has next changed and is laid out. */
function changed(selectors: string[]): Promise<number[]> {
  const when = (selector: string) =>
    new Promise<number>((resolve) => {
      const old = document.querySelector(selector)?.innerHTML;
      const observer = new MutationObserver(() => {
        const element = document.querySelector(selector);
        if (!element || element.innerHTML === old) return;
        observer.disconnect();
        element.getBoundingClientRect();
        resolve(performance.now());
      });
      observer.observe(document, { childList: true, attributes: true, subtree: true });
    });
  return Promise.all(selectors.map(when));
}

const files = readdirSync("../build-web/site", { recursive: true, withFileTypes: true }).filter((each) =>
  each.isFile(),
);
const bytes = files.reduce(
  (sum, file) => sum + gzipSync(readFileSync(join(file.parentPath, file.name))).length,
  0,
);
console.log(`All ${files.length} files, each through gzip: ${(bytes / 1e6).toFixed(2)} MB`);

const site = await openSite();
console.log(
  `Chromium ${site.browser.version()}, ${cpus().length} × ${cpus()[0]?.model ?? ""}, load ${loadavg()[0] ?? 0}`,
);
const answer = ".answer .docalc";

async function opened(text: string) {
  const page = await site.browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.addInitScript(`globalThis.first = (${changed.toString()})(${JSON.stringify([answer])})`);
  await page.goto(site.address + toFragment(toWork({ text })));
  return { page, time: await page.evaluate<number>("first.then(([time]) => time)") };
}

const loads: number[] = [];
for (let i = 0; i < 10; ++i) {
  const { page, time } = await opened(readFileSync("../examples/smoking.causal", "utf8"));
  loads.push(time);
  await page.close();
}
report("First answer, with an empty cache", loads);

for (const placed of [true, false]) {
  const { page } = await opened(randomModel(99, placed));
  const [answers, pictures]: [number[], number[]] = [[], []];
  for (let seed = 1; seed <= 40; ++seed) {
    await page.getByRole("textbox", { name: "The model as text" }).press("Control+a");
    await page.waitForTimeout(500);
    const [start = 0, answered = 0, drawn = 0] = await page.evaluate<number[]>(`(async () => {
      const next = (${changed.toString()})(${JSON.stringify([answer, "#canvas .drawing"])});
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", ${JSON.stringify(randomModel(seed, placed))});
      const start = performance.now();
      document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      return [start, ...(await next)];
    })()`);
    answers.push(answered - start);
    pictures.push(drawn - start);
  }
  const kind = placed ? "with positions" : "laid out by Graphviz";
  report(`Answer after an edit, 30 nodes ${kind}`, answers);
  report(`Picture after an edit, 30 nodes ${kind}`, pictures);
  await page.close();
}
await site.close();
