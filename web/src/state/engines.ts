import { signal } from "@preact/signals";
import { Engine } from "../engine/client";
import type { Job } from "../engine/protocol";

/** For pictures and their edits, which must not wait for an answer. */
export const drawing = new Engine();
export const working = new Engine();

export const jobs = signal<Job[]>([]);
void drawing.jobs().then((table) => (jobs.value = table));
