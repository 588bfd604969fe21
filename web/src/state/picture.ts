import { signal } from "@preact/signals";
import type { Picture } from "../engine/protocol";
import type { Mark } from "../text/marks";

/** The open model, as the engine last drew it. It stays while the text has an error. */
export const picture = signal<Picture | undefined>();

export type Edge = Pick<Picture["edges"][number], "from" | "to" | "link">;

/** The separation behind a step of a proof, as the engine marks it in its HTML. */
export interface Cut {
  a: string[];
  b: string[];
  given: string[];
  removed: Edge[];
}

/** That of the step that is open. */
export const cut = signal<Cut | undefined>();

/** What the open panel's job says about places in the model's text; nothing while it has yet to say. */
export const modelMarks = signal<Mark[] | undefined>([]);

/** As `graph paths` gives it. */
export interface OpenPath {
  kind: "causal" | "back-door" | "non-causal";
  edges: Edge[];
}

export const openPaths = signal<OpenPath[]>([]);
