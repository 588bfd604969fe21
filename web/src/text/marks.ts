import { setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, type DecorationSet } from "@codemirror/view";
import type { Reply } from "../engine/protocol";

export type Tone = "good" | "bad" | "doubtful";

/** What the engine says about a place in the text. */
export interface Mark {
  tone: Tone;
  /** From 1. */
  line: number;
  /** The part to underline; else the line. A good mark underlines nothing. */
  from?: number;
  to?: number;
  /** Stands at the end of the line. */
  tag?: string;
  message: string;
}

const signs: Record<Tone, string> = { good: "✓", bad: "✗", doubtful: "?" };

class Tag extends WidgetType {
  constructor(readonly mark: Mark) {
    super();
  }

  toDOM(): HTMLElement {
    const { tone, tag = "", message } = this.mark;
    const properties = { className: `tag ${tone}`, textContent: `${signs[tone]} ${tag}`, title: message };
    return Object.assign(document.createElement("span"), properties);
  }
}

const setTags = StateEffect.define<DecorationSet>();

export const tagField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (tags, { effects, changes }) =>
    effects.find((each) => each.is(setTags))?.value ?? tags.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function showMarks(view: EditorView, marks: Mark[]): void {
  const { doc } = view.state;
  const lineOf = (mark: Mark) => doc.line(Math.min(mark.line, doc.lines));
  const tags = marks
    .filter((mark) => mark.tag !== undefined)
    .map((mark) => Decoration.widget({ widget: new Tag(mark), side: 1 }).range(lineOf(mark).to));
  const faults = marks
    .filter((mark) => mark.tone !== "good")
    .map((mark) => ({
      from: Math.min(mark.from ?? lineOf(mark).from, doc.length),
      to: Math.min(Math.max(mark.to ?? lineOf(mark).to, (mark.from ?? 0) + 1), doc.length),
      severity: mark.tone === "bad" ? ("error" as const) : ("warning" as const),
      message: mark.message,
    }));
  view.dispatch(setDiagnostics(view.state, faults), { effects: setTags.of(Decoration.set(tags, true)) });
}

/** The mark for a refusal, if it points into the document of this name. */
export function refusalMarks(reply: Reply | undefined, name: string): Mark[] {
  const failures = reply === undefined ? [] : reply.ok ? reply.errors : [reply.error];
  return failures.flatMap(({ place, cause, help }) =>
    place?.file === name ? { ...place, tone: "bad", message: `${cause}\n${help}`.trim() } : [],
  );
}
