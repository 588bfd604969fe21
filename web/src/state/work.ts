import * as v from "valibot";

export const tabs = ["answer", "adjustment", "assumptions", "proof", "data"] as const;
export const dataJobs = ["eval", "bounds", "estimate", "graph test"] as const;

/** The editor has no other line end, and the engine's places must be the editor's. */
export function withNewlines(typed: string): string {
  return typed.replace(/\r\n?/g, "\n");
}

const text = v.optional(v.pipe(v.string(), v.transform(withNewlines)), "");
const count = (first: number) => v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(0)), first);

const practice = v.strictObject({
  topic: v.optional(v.string(), "backdoor"),
  difficulty: count(1),
  seed: count(1),
  student: text,
  hints: count(0),
  solution: v.optional(v.boolean(), false),
  draft: text,
  /** What was last handed in. */
  answer: text,
});

/** All that a link or a reload restores. Data have no field here, so they can reach neither. */
const work = v.strictObject({
  text,
  tab: v.optional(v.picklist(tabs), "answer"),
  proof: text,
  /** Its suffix tells the engine the format. */
  proofName: v.optional(v.string(), "proof"),
  proofHasGraph: v.optional(v.boolean(), false),
  dataJob: v.optional(v.picklist(dataJobs), "estimate"),
  /** By job, and then by option. */
  options: v.optional(v.record(v.string(), v.record(v.string(), v.union([v.string(), v.boolean()]))), {}),
  /** The gallery's example whose data files go with it. */
  sample: text,
  practice: v.optional(practice),
});

export type Work = v.InferOutput<typeof work>;
export type Practice = v.InferOutput<typeof practice>;
export type Draft = v.InferInput<typeof work>;

/** Fills in what is absent. Throws for a field that is unknown or of the wrong type. */
export function toWork(value: unknown): Work {
  return v.parse(work, value);
}
