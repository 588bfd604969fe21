import type { Argument, Document, Output, Parameter, Request } from "../engine/protocol";
import { dataFiles } from "./data";
import { jobs } from "./engines";
import { picture } from "./picture";
import { update, work } from "./session";
import { dataJobs } from "./work";

// What the open work asks of each job. The panels show these, and the downloads write them.

export type Question = Omit<Request, "outputs">;

export const json = { format: "json" } satisfies Output;

export function asModel(text: string): Document {
  return { name: "model", text };
}

export function optionsOf(job: string): Record<string, string | boolean> {
  return work.value.options[job] ?? {};
}

export function parametersOf(job: string): Parameter[] {
  return jobs.value.find(({ name }) => name === job)?.parameters ?? [];
}

/** These tell how the data are read, so they hold for every job that has them. */
const aboutData = ["weight", "categorical", "numeric", "na", "encoding"];

/** An empty value restores the default. */
export function setOption(job: string, name: string, value: string | boolean): void {
  const options = { ...work.value.options };
  const sharing = dataJobs.filter((other) => parametersOf(other).some((each) => each.name === name));
  for (const each of aboutData.includes(name) ? sharing : [job])
    options[each] = Object.fromEntries(
      Object.entries({ ...options[each], [name]: value }).filter(([, set]) => set),
    );
  update({ options });
}

/** A number that is mistyped stays text, for the engine to refuse. */
function typed(job: string, name: string, value: string | boolean): Argument {
  const kind = parametersOf(job).find((each) => each.name === name)?.kind;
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
