import { CircleHelp, X } from "lucide-preact";
import { useRef } from "preact/hooks";
import { roleKeys } from "../picture/keys";
import { IconButton } from "../ui/IconButton";

const sheets: Record<string, [string, string][]> = {
  "In the text": [
    ["dag { A -> B <- C }", "Causes"],
    ["A <-> B", "A hidden common cause"],
    ["U [latent]", "A hidden variable with a name"],
    ['"blood pressure"', "A name with spaces"],
    ["query P(Y | do(X), Z)", "An effect, in a subgroup"],
    ["query ATE(X, Y)", "Also RR, ETT, NDE, NIE, PN and more"],
    ["query P(Y[X=0]=0 | X=1)", "A counterfactual"],
    ["known P(Y, Z | do(X))", "A distribution that you have"],
    ["Ctrl+Space", "Completes a name"],
  ],
  "In the picture": [
    ["Arrow keys", "Choose a node or an edge"],
    ["Shift+arrow keys", "Move the node"],
    ["N", "Add a node"],
    ["Enter", "Rename it"],
    ["A, H", "Start an arrow or a hidden cause; Enter ends it"],
    [
      roleKeys.map(([, key]) => key.toUpperCase()).join(", "),
      `Make it ${roleKeys.map(([role]) => role).join(", ")}`,
    ],
    ["Delete", "Delete what is chosen"],
    ["Ctrl+Z, Ctrl+Y", "Undo, redo"],
    ["Ctrl+wheel", "Zoom"],
  ],
};

export function Help() {
  const dialog = useRef<HTMLDialogElement>(null);
  return (
    <>
      <IconButton icon={CircleHelp} label="Help" onClick={() => dialog.current?.showModal()} />
      <dialog ref={dialog} class="help floating" aria-label="Help">
        <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
        {Object.entries(sheets).map(([title, rows]) => (
          <section key={title}>
            <h2>{title}</h2>
            <dl>
              {rows.map(([typed, meaning]) => [
                <dt key={typed}>{typed}</dt>,
                <dd key={meaning}>{meaning}</dd>,
              ])}
            </dl>
          </section>
        ))}
      </dialog>
    </>
  );
}
