import { signal } from "@preact/signals";

export interface Notice {
  tone: "good" | "bad";
  text: string;
  action?: { label: string; run: () => void };
  /** It does not fade by itself. */
  stays?: boolean;
}

/** The one passing message, at the foot of the page. */
export const notice = signal<Notice | undefined>();

export function complain(text: string): void {
  notice.value = { tone: "bad", text };
}
