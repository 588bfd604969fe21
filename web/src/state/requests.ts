import type { Argument, Document, Output, Request } from "../engine/protocol";
import { dataFiles } from "./data";
import { jobs } from "./engines";
import { picture } from "./picture";
import { update, work } from "./session";

// What the open work asks of each job. The panels show these, and the downloads write them.

export type Question = Omit<Request, "outputs">;

export const json = { format: "json" } satisfies Output;

export function asModel(text: string): Document {
  return { name: "model", text };
}

export function optionsOf(job: string): Record<string, string | boolean> {
  return work.value.options[job] ?? {};
}

/** An empty value restores the default. */
export function setOptions(job: string, changed: Record<string, string | boolean>): void {
  const set = Object.entries({ ...optionsOf(job), ...changed }).filter(([, value]) => value);
  update({ options: { ...work.value.options, [job]: Object.fromEntries(set) } });
}

/** A number that is mistyped stays text, for the engine to refuse. */
function typed(job: string, name: string, value: string | boolean): Argument {
  const kind = jobs.value
    .find((each) => each.name === job)
    ?.parameters.find((each) => each.name === name)?.kind;
  return (kind === "count" || kind === "number") && Number.isFinite(Number(value)) ? Number(value) : value;
}

/** The job on the open model, with the options that the user chose for it. */
export function ask(
  job: string,
  fixed: Request["arguments"] = {},
  defaults: Request["arguments"] = {},
): Question {
  const chosen = Object.entries(optionsOf(job)).map(
    ([name, value]) => [name, typed(job, name, value)] as const,
  );
  return {
    job,
    arguments: { ...defaults, ...Object.fromEntries(chosen), ...fixed, graph: asModel(work.value.text) },
  };
}

export function askCheck(): Question {
  const { proof, proofName, proofHasGraph } = work.value;
  if (proof.trim() === "") return ask("check");
  const document = { name: proofName, text: proof };
  if (!proofHasGraph) return ask("check", { proof: document });
  return { job: "check", arguments: { ...ask("check").arguments, graph: document } };
}

/** The newest file that no `known ... from` names. */
export function mainData(): string | undefined {
  return dataFiles.value.find(({ name }) => !picture.value?.files.includes(name))?.name;
}

export function askData(): Question {
  const files = Object.fromEntries(dataFiles.value.map(({ name, bytes }) => [name, bytes]));
  return { ...ask(work.value.dataJob, { data: mainData() }), files };
}
