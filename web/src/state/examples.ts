import type { Draft } from "./work";

const texts = import.meta.glob<string>("../../../examples/*.causal", {
  query: "?raw",
  import: "default",
  eager: true,
});
const addresses = import.meta.glob<string>("../../../examples/*.csv", {
  query: "?url",
  import: "default",
  eager: true,
});

function inExamples(files: Record<string, string>, name: string): string {
  const found = files[`../../../examples/${name}`];
  if (found === undefined) throw new Error(`There is no example ${name}.`);
  return found;
}

export interface Example {
  name: string;
  title: string;
  about: string;
  draft: Draft & { text: string };
  data: { name: string; address: string }[];
}

function example(
  name: string,
  title: string,
  about: string,
  draft: Draft = {},
  data: string[] = [],
): Example {
  return {
    name,
    title,
    about,
    draft: { ...draft, text: inExamples(texts, `${name}.causal`), sample: data.length > 0 ? name : "" },
    data: data.map((file) => ({ name: file, address: inExamples(addresses, file) })),
  };
}

function counted(dataJob: "eval" | "bounds"): Draft {
  const weight = { weight: "count" };
  return { tab: "data", dataJob, options: { eval: weight, bounds: weight, estimate: weight } };
}

export const showpiece = inExamples(texts, "front_door.causal");

// prettier-ignore
export const gallery: Record<string, Example[]> = {
  "The classics": [
    example("smoking", "The front door", "Smoking, tar and cancer, with a hidden common cause."),
    example("statins", "The back door", "Two confounders, and a mediator to leave alone."),
    example("napkin", "The napkin", "No set blocks the back door, and yet there is a formula."),
    example("instrument", "An instrument", "Why the graph alone is not enough, and what would help."),
    example("mediation", "Mediation", "A natural direct effect, across two worlds."),
    example("transport", "Transport", "Carry a trial's result to another city."),
    example("compliers", "Compliers", "The local effect, from an assumption of monotonicity."),
    example("front_door", "A proof to check", "Change a line, and see which step breaks.", { tab: "proof" }),
  ],
  "With numbers": [
    example("kidney_stones", "Simpson's paradox", "Better on small stones and on large, and worse overall.", counted("eval"), ["kidney_stones.csv"]),
    example("collider", "A collider", "Among the famous, looks seem to cost talent.", { tab: "data", dataJob: "eval" }),
    example("noncompliance", "Noncompliance", "Sharp bounds where no single value is identified.", counted("bounds"), ["noncompliance.csv"]),
    example("exercise", "An estimate", "A doubly robust interval from a table of patients.", { tab: "data", options: { estimate: { method: "aipw" } } }, ["exercise.csv"]),
  ],
};

export function exampleNamed(name: string): Example | undefined {
  return Object.values(gallery)
    .flat()
    .find((each) => each.name === name);
}
