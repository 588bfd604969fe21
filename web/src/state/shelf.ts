import { toWork, type Work } from "./work";

// Each piece of work has its own key, so neither a link nor another tab can overwrite it.
const prefix = "docalc.work.";

export interface Saved {
  id: string;
  time: number;
  work: Work;
}

/** Nothing, if the browser forbids storage or the entry is not ours. */
export function load(id: string): Saved | undefined {
  try {
    const { time, work } = JSON.parse(localStorage.getItem(prefix + id) ?? "") as Record<string, unknown>;
    return { id, time: Number(time), work: toWork(work) };
  } catch {
    return undefined;
  }
}

/** Says whether it could. */
export function save(id: string, work: Work): boolean {
  try {
    localStorage.setItem(prefix + id, JSON.stringify({ time: Date.now(), work }));
    return true;
  } catch {
    return false;
  }
}

export function forget(id: string): void {
  localStorage.removeItem(prefix + id);
}

/** Newest first. */
export function allSaved(): Saved[] {
  try {
    return Object.keys(localStorage)
      .flatMap((key) => (key.startsWith(prefix) ? (load(key.slice(prefix.length)) ?? []) : []))
      .sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

export function onSavedElsewhere(listener: (id: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(prefix)) listener(key.slice(prefix.length));
  });
}
