import { indexAt, type Stretch } from "../engine/protocol";
import type { Mark, Tone } from "../text/marks";

// The fields of check's JSON that the page shows. docs/check.md describes them.

export interface Variable {
  name: string;
  latent?: boolean;
  values: string[];
  parents: string[];
  /** A row for each setting of the parents, of which the last changes fastest. */
  table: string[][];
}

export interface Step {
  line: number;
  at?: Stretch;
  verdict: "ok" | "wrong_reason" | "invalid" | "unproved";
  by?: string;
  remarks?: string[];
  counter_model?: { model: Variable[] };
}

export interface Checked {
  verdict: "valid" | "invalid" | "unproved" | "incomplete" | "unfinished";
  steps: Step[];
  not_read: { line: number; at?: Stretch; text: string; cause: string; help: string }[];
}

export const stepVerdicts: Record<Step["verdict"], [Tone, string]> = {
  ok: ["good", "proved"],
  invalid: ["bad", "false"],
  wrong_reason: ["doubtful", "true, for another reason"],
  unproved: ["doubtful", "neither proved nor refuted"],
};

/** A mark for each step of the text, and for each part that was not read. */
export function marksOf(proofs: Checked[], text: string): Mark[] {
  const range = (place?: Stretch) =>
    place && {
      from: indexAt(text, place.line, place.column),
      to: indexAt(text, place.end_line, place.end_column),
    };
  return proofs.flatMap(({ steps, not_read }): Mark[] => [
    ...steps.map(({ line, at, verdict, by, remarks }) => {
      const [tone, word] = stepVerdicts[verdict];
      if (tone === "good") return { tone, line, tag: "", message: `Proved by ${by ?? ""}` };
      return { tone, line, ...range(at), tag: word, message: remarks?.join("\n") ?? word };
    }),
    ...not_read.map(({ line, at, cause }): Mark => ({
      tone: "doubtful",
      line,
      ...range(at),
      tag: "not read",
      message: cause,
    })),
  ]);
}
