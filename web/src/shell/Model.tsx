import { redo, undo } from "@codemirror/commands";
import type { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Picture } from "../engine/protocol";
import { Board } from "../picture/board";
import { Canvas } from "../picture/Canvas";
import { Inspector } from "../picture/Inspector";
import { Toolbar } from "../picture/Toolbar";
import { drawing } from "../state/engines";
import { modelMarks, picture } from "../state/picture";
import { asModel, json } from "../state/requests";
import { update, work } from "../state/session";
import { useJob, useJson } from "../state/useJob";
import { Editor } from "../text/Editor";
import { refusalMarks } from "../text/marks";
import { Divider } from "../ui/Divider";
import { sentence } from "../ui/sentence";

const placeholder = `Type or paste a graph: dagitty, DOT, an edge list, lavaan…

dag { X -> M -> Y  X <-> Y }
query P(Y | do(X))`;

/** The picture and the text. The text is the model, so its history undoes changes to both. */
export function Model() {
  const [board] = useState(() => new Board());
  const editor = useRef<EditorView>();
  const { text } = work.value;
  const { reply, fresh, retry } = useJob(
    { job: "graph outline", arguments: { graph: asModel(text) }, outputs: { json } },
    drawing,
  );
  const drawn = useJson<Picture>(reply)?.[0];

  useLayoutEffect(() => {
    if (drawn && fresh) board.show(drawn, text);
  }, [board, drawn, fresh, text]);
  useLayoutEffect(() => () => (picture.value = undefined), []);

  const history = (command: typeof undo) => () => editor.current && command(editor.current);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const key = event.key.toLowerCase();
      const typing = event.target instanceof Element && event.target.closest("input, .editor");
      if (typing || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
      event.preventDefault();
      history(key === "y" || event.shiftKey ? redo : undo)();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  const failure = reply?.ok === false ? reply.error : undefined;
  const own = refusalMarks(reply, "model");
  return (
    <section class="model" aria-label="The model">
      <div class={`board ${failure ? "stale" : ""}`}>
        <Toolbar board={board} undo={history(undo)} redo={history(redo)} />
        <Canvas board={board} />
        {failure ? (
          <p class="canvas-hint bad">
            Not drawn. {sentence(failure.cause)}{" "}
            {failure.kind === "crash" && (
              <button class="button" onClick={retry}>
                Draw again
              </button>
            )}
          </p>
        ) : (
          <Inspector board={board} />
        )}
      </div>
      <Divider label="Height of the picture" orientation="horizontal" start={60} />
      <Editor
        label="The model as text"
        placeholder={placeholder}
        value={text}
        onChange={(typed) => update({ text: typed })}
        marks={!fresh ? undefined : own.length > 0 ? own : modelMarks.value}
        onView={(view) => (editor.current = view)}
      />
    </section>
  );
}
