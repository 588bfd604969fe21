import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { picture } from "../state/picture";
import { colours } from "./colours";
import { showMarks, tagField, type Mark } from "./marks";

interface Props {
  label: string;
  placeholder: string;
  value: string;
  onChange: (text: string) => void;
  /** While there are none for this value, the old ones move with the text. */
  marks: Mark[] | undefined;
  onView?: (view: EditorView) => void;
}

const nodeNames: CompletionSource = (context) => {
  const word = context.matchBefore(/[\p{L}\d_.]*/u);
  if (!word || !picture.value) return null;
  const options = picture.value.nodes.map(({ name }) => ({
    label: name,
    apply: /^[\p{L}\d_.]+$/u.test(name) ? name : JSON.stringify(name),
  }));
  return { from: word.from, options };
};

/** Replaces only what differs, so that the cursor stays. It is one step to undo. */
function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  let from = 0;
  while (old[from] === text[from]) ++from;
  let tail = 0;
  while (from + tail < Math.min(old.length, text.length) && old.at(-tail - 1) === text.at(-tail - 1)) ++tail;
  view.dispatch({
    changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) },
    annotations: isolateHistory.of("full"),
    userEvent: "outside",
  });
}

export function Editor(props: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const made = new EditorView({
      parent: host.current ?? undefined,
      doc: latest.current.value,
      extensions: [
        lineNumbers(),
        history(),
        bracketMatching(),
        autocompletion({ override: [nodeNames], activateOnTyping: false, icons: false }),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        placeholder(latest.current.placeholder),
        colours,
        tagField,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": latest.current.label, tabindex: "0" }),
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions[0]?.isUserEvent("outside"))
            latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    view.current = made;
    latest.current.onView?.(made);
    return () => made.destroy();
  }, []);

  const marks = JSON.stringify(props.marks);
  useLayoutEffect(() => {
    if (!view.current) return;
    replaceText(view.current, props.value);
    if (latest.current.marks) showMarks(view.current, latest.current.marks);
  }, [props.value, marks]);

  return <div class="editor" ref={host} />;
}
