// The engine in WebAssembly must say what the native program says. DOCALC names that program.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { afterAll, describe, expect, test } from "vitest";

import { loadHost } from "../src/engine/host";
import { type Argument, type Exercise, type Format, jsonLines, topics } from "../src/engine/protocol";

const root = resolve(import.meta.dirname, "../..");
const program = resolve(process.env.DOCALC ?? join(root, "build/docalc"));
const host = await loadHost(readFileSync(join(root, "build-web/engine/docalc.wasm")));
const folder = mkdtempSync(join(tmpdir(), "docalc-"));
afterAll(() => rmSync(folder, { recursive: true }));

type Arguments = Record<string, Exclude<Argument, object>>;
type Files = Record<string, string>;
interface Said {
  code: number | null;
  output: string;
}

const exitCodes = { answered: 0, flawed: 1, bad_input: 2, undecided: 3 };

function inBrowser(job: string, given: Arguments, files: Files, format: Format): Said {
  const reply = host.run({ job, arguments: given, files, outputs: { only: { format } } });
  if (reply.ok) return { code: exitCodes[reply.outcome], output: reply.outputs.only ?? "" };
  expect(["input", "undecided"], reply.error.report).toContain(reply.error.kind);
  return { code: reply.error.kind === "input" ? 2 : 3, output: reply.error.report };
}

function natively(job: string, given: Arguments, files: Files, format: Format): Said {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const words = Object.entries(given).map(([name, value]) => {
    if (["graph", "claim", "changes"].includes(name)) return String(value);
    return `--${name.replaceAll("_", "-")}${value === true ? "" : `=${String(value)}`}`;
  });
  const done = spawnSync(program, [...job.split(" "), ...words, `--format=${format}`], {
    cwd: folder,
    encoding: "utf8",
  });
  if (done.error) throw done.error;
  return { code: done.status, output: done.stdout || done.stderr.replace(/^docalc: /, "").trimEnd() };
}

/** Both must give the same bytes, or the same error. */
function same(job: string, given: Arguments, files: Files = {}, format: Format = "json"): Said {
  const said = inBrowser(job, given, files, format);
  expect(said, JSON.stringify({ job, given, files })).toEqual(natively(job, given, files, format));
  return said;
}

/** Sums of floating-point numbers are taken in another order there, so their last digits may differ. */
function nearlySame(job: string, given: Arguments, files: Files): Said {
  const number = /-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/g;
  const [said, native] = [inBrowser(job, given, files, "json"), natively(job, given, files, "json")];
  const words = ({ code, output }: Said) => ({ code, output: output.replace(number, "#") });
  expect(words(said), JSON.stringify({ job, given, files })).toEqual(words(native));
  const wanted = native.output.match(number)?.map(Number) ?? [];
  said.output.match(number)?.forEach((digits, index) => {
    const other = wanted[index] ?? NaN;
    expect(Math.abs(Number(digits) - other), said.output).toBeLessThan(1e-6 * Math.max(1, Math.abs(other)));
  });
  return said;
}

/** A random graph on V0, V1 and so on, with a treatment before its last node. */
function randomProblem(seed: number, mostNodes: number) {
  let state = seed;
  const below = (count: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((((state ^ (state >>> 15)) >>> 0) / 2 ** 32) * count);
  };
  for (let i = 0; i < 5; i++) below(2);
  const nodes = Array.from({ length: 3 + below(mostNodes - 2) }, (_, index) => `V${index}`);
  const pairs = nodes.flatMap((to, index) => nodes.slice(0, index).map((from) => [from, to] as const));
  const arrows = pairs.filter(() => below(nodes.length) < 3);
  const confounded = pairs.filter(() => below(nodes.length) < 1);
  const edges = [...arrows.map((ends) => ends.join(" -> ")), ...confounded.map((ends) => ends.join(" <-> "))];
  const [x, y] = [`V${below(nodes.length - 1)}`, `V${nodes.length - 1}`];
  const others = nodes.filter((node) => node !== x && node !== y);
  const z = others[below(others.length)] ?? "";
  const mechanisms = nodes.map((node) => {
    const causes = arrows.filter(([, to]) => to === node).map(([from]) => from);
    const hidden = confounded.filter((ends) => ends.includes(node)).map((ends) => `U${ends.join("")}`);
    const all = [...causes, ...hidden];
    const chance = [`${1 + below(2)}`, ...all].join(" + ");
    return `${node} ~ bernoulli((${chance}) / ${all.length + 3})`;
  });
  const coins = confounded.map((ends) => `latent U${ends.join("")}\nU${ends.join("")} ~ bernoulli(1/2)`);
  const dag = `dag {\n${[...nodes, ...edges].join("\n")}\n}\n`;
  return { x, y, z, below, dag, model: `model {\n${[...coins, ...mechanisms].join("\n")}\n}\n` };
}

const seeds = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const graph = "problem.causal";

describe("the same answers as the program", () => {
  test("derivations, hedges and witnesses", () => {
    const statuses = seeds(300).map((seed) => {
      const { x, y, z, dag } = randomProblem(seed, seed % 10 === 0 ? 30 : 9);
      const query = [`P(${y} | do(${x}))`, `P(${y} | do(${x}), ${z})`, `ETT(${x}, ${y})`][seed % 3] ?? "";
      const known = seed % 7 === 0 ? `known observed\nknown P(${y} | do(${z}))\n` : "";
      const files = { [graph]: `${dag}${known}query ${query}\n` };
      const { output } = same("derive", { graph, witness: true, fragile: seed % 4 === 1 }, files);
      return jsonLines<{ status: string }>(output)[0]?.status;
    });
    for (const status of ["identified", "not_identifiable"])
      expect(statuses.filter((one) => one === status).length).toBeGreaterThan(30);
  });

  test("proofs, and the counter-models of their false steps", () => {
    const codes = seeds(100).map((seed) => {
      const { x, y, dag } = randomProblem(seed, 7);
      const { output } = same("derive", { graph }, { [graph]: `${dag}query P(${y} | do(${x}))` }, "proof");
      const proof = seed % 2 === 0 ? output : output.replace("dag {", `dag {\n${x} <-> ${y}`);
      return same("check", { graph, hint: true }, { [graph]: proof }).code;
    });
    expect(codes).toEqual(expect.arrayContaining([0, 1]));
  });

  test("the examples, which have assumptions, missing data and policies", () => {
    const examples = join(root, "examples");
    const names = readdirSync(examples).filter((name) => name.endsWith(".causal"));
    expect(names.length).toBeGreaterThan(10);
    for (const name of names) {
      const files = { [graph]: readFileSync(join(examples, name), "utf8") };
      same("derive", { graph }, files);
      const proof = same("derive", { graph }, files, "proof");
      if (proof.code === 0) same("check", { graph, explain: true }, { [graph]: proof.output });
    }
  });

  test("questions about a graph, and changes to it", () => {
    for (const seed of seeds(40)) {
      const { x, y, z, dag } = randomProblem(seed, 10);
      const files = { [graph]: `${dag}query P(${y} | do(${x}))\n` };
      for (const verb of ["adjust", "frontdoor", "instruments", "paths", "implies"])
        expect(same(`graph ${verb}`, { graph }, files).code).toBe(0);
      expect(same("graph separated", { graph, claim: `${x} _||_ ${y} | ${z}` }, files).code).toBe(0);
      const changes = JSON.stringify([
        { do: "remove", node: z },
        { do: "rename", node: x, to: "Größe" },
        { do: "add" },
      ]);
      expect(same("graph edit", { graph, changes }, files).code).toBe(0);
    }
  });

  test("samples, exact values, bounds and estimates", () => {
    const codes = seeds(40).map((seed) => {
      const { x, y, dag, model } = randomProblem(seed, 4);
      const query = `query ATE(${x}, ${y})\n`;
      expect(same("eval", { graph }, { [graph]: model + query }).code).toBe(0);
      const sample = same("simulate", { graph, rows: 400, seed }, { [graph]: model }, "csv");
      const files = { [graph]: dag + query, "data.csv": sample.output };
      same("eval", { graph, data: "data.csv" }, files);
      same("bounds", { graph, data: "data.csv" }, files);
      nearlySame("graph test", { graph, data: "data.csv" }, files);
      return nearlySame("estimate", { graph, data: "data.csv", method: seed % 2 ? "aipw" : "plugin" }, files)
        .code;
    });
    expect(codes.filter((code) => code === 0).length).toBeGreaterThan(10);
  });

  test.each(Object.keys(topics))("exercises on %s, and their marks", (topic) => {
    for (const seed of seeds(15)) {
      const given = { topic, difficulty: 1 + (seed % 3), seed: 2 ** 32 - seed, student: "Zoë Müller" };
      const [exercise] = jsonLines<Exercise>(same("exercise", { ...given, hints: 3, solution: true }).output);
      expect(same("exercise", { ...given, answer: exercise?.solution?.answer ?? "" }).code).toBe(0);
    }
  });
});

describe("what only this host does", () => {
  const outputs = { json: { format: "json" } } as const;

  test("the topics of the page are the engine's", () => {
    const options = host.jobs.find(({ name }) => name === "exercise")?.parameters;
    expect(options?.find(({ name }) => name === "topic")?.value.split("|")).toEqual(Object.keys(topics));
  });

  test("an error's place is in the string that was given", () => {
    const text = '# 🙂\r\ndag { "🙂" -> Y }\r\nquery P(Y | do("🙂", Wrong))';
    const reply = host.run({ job: "derive", arguments: { graph: { name: "typed", text } }, outputs });
    expect(!reply.ok && text.slice(reply.error.place?.from, reply.error.place?.to)).toBe("Wrong");
  });

  test("a request that does not fit is refused, and the next is answered", () => {
    const given = { graph: { name: "typed", text: "dag { X -> Y } query P(Y | do(X)) # \uD83D" } };
    for (const wrong of [{ budget: -1 }, { budget: 2 ** 40 }, { colour: true }]) {
      const reply = host.run({ job: "derive", arguments: { ...given, ...wrong }, outputs });
      expect(reply).toMatchObject({ ok: false, error: { kind: "usage" } });
    }
    expect(host.run({ job: "derive", arguments: given, outputs })).toMatchObject({ ok: true });
  });

  test("a method that needs XGBoost gives no number, and offers one that runs", () => {
    const model = "model { Z ~ normal(0, 1)\n X ~ bernoulli(logistic(Z))\n Y ~ normal(X + Z, 1) }";
    const sample = inBrowser("simulate", { graph, rows: 500 }, { [graph]: model }, "csv");
    const files = { [graph]: "dag { Z -> X -> Y  Z -> Y } query ATE(X, Y)", "data.csv": sample.output };
    const given = { graph, data: "data.csv" };
    const progress: string[] = [];
    const refused = host.run({ job: "estimate", arguments: given, files, outputs }, (text) =>
      progress.push(text),
    );
    expect(refused).toMatchObject({ ok: false, error: { kind: "unavailable", offer: { method: "aipw" } } });
    expect(progress).not.toEqual([]);
    expect(nearlySame("estimate", { ...given, method: "aipw" }, files).output).toContain('"method":"aipw"');
    expect(inBrowser("estimate", given, { [graph]: files[graph] }, "json").output).toContain(
      "cannot read data.csv",
    );
  });
});
