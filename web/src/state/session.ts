import { batch, signal } from "@preact/signals";
import { fromFragment, toFragment } from "./link";
import { complain } from "./notice";
import { load, onSavedElsewhere, save } from "./shelf";
import { toWork, type Draft, type Work } from "./work";

/** The key of the open work on the shelf; none at the front door. The browser's history remembers it. */
export const workId = signal<string | undefined>();
export const work = signal<Work>(toWork({}));

let addressTimer: number | undefined;
let canSave = true;

function show(id: string | undefined, shown: Work): void {
  clearTimeout(addressTimer);
  batch(() => {
    workId.value = id;
    work.value = shown;
  });
}

function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** It reaches the shelf with its first change, so that looking at examples leaves nothing behind. */
export function open(draft: Draft, id = newId()): void {
  show(id, toWork(draft));
  history.pushState(id, "", toFragment(work.value));
  scrollTo(0, 0);
}

export function goHome(): void {
  show(undefined, toWork({}));
  history.pushState(null, "", location.pathname + location.search);
}

export function update(change: Partial<Work>): void {
  const id = workId.value;
  if (id === undefined) return;
  work.value = { ...work.value, ...change };
  const onlyLooks = Object.keys(change).every((field) => field === "tab");
  if (!onlyLooks || load(id)) {
    const saved = save(id, work.value);
    if (canSave && !saved) complain("This browser cannot store your work. Keep its link, or download it.");
    canSave = saved;
  }
  // Browsers limit how often a page may change its address.
  clearTimeout(addressTimer);
  addressTimer = window.setTimeout(writeAddress, onlyLooks ? 0 : 400);
}

function writeAddress(): void {
  history.replaceState(workId.value, "", toFragment(work.value));
}

/** The address, brought up to date. */
export function link(): string {
  writeAddress();
  return location.href;
}

function readAddress(): void {
  const id = typeof history.state === "string" ? history.state : newId();
  try {
    const found =
      (canSave ? load(id)?.work : undefined) ?? (location.hash ? fromFragment(location.hash) : undefined);
    show(found && id, found ?? toWork({}));
    if (found) writeAddress();
  } catch {
    show(undefined, toWork({}));
    complain("This link is damaged or cut short, so it was not opened.");
  }
}

export function followAddress(): void {
  readAddress();
  addEventListener("popstate", readAddress);
  onSavedElsewhere((id) => {
    if (id === workId.value) work.value = load(id)?.work ?? work.value;
  });
}
