import { useLayoutEffect, useRef } from "preact/hooks";
import { cut, openPaths } from "../state/picture";
import type { Board } from "./board";
import { Drawing } from "./Drawing";
import { plus, stroke, times } from "./geometry";
import { pressKey } from "./keys";
import { pixelOf, press } from "./pointer";
import { zoomed } from "./view";

/** The edge that is being drawn: to the pointer, or to the node that the keys have chosen. */
function Draft({ board }: { board: Board }) {
  const draft = board.draft.value;
  const from = draft && board.bubbles.value.get(draft.from);
  if (!from) return null;
  const target = draft.to ? board.nodeAt(draft.to) : board.node.value?.name;
  const over = target === undefined ? undefined : board.bubbles.value.get(target);
  const to = over ?? (draft.to && { centre: draft.to, width: 0, radius: 0 });
  const paths = to && to !== from && stroke(from, times(plus(from.centre, to.centre), 0.5), to, draft.link);
  return (
    <g
      class={`link draft ${draft.link === "<->" ? "hidden-cause" : ""}`}
      style={{ "--zoom": `${board.view.value.zoom}px` }}
    >
      <rect
        x={from.centre[0] - from.width / 2}
        y={from.centre[1] - from.radius}
        width={from.width}
        height={2 * from.radius}
        rx={from.radius}
      />
      {paths && <path class="line" d={paths.line} />}
      {paths && <path class="heads" d={paths.heads} />}
    </g>
  );
}

/** Beside the chosen node, to draw an edge from it without changing the tool. */
function Handles({ board }: { board: Board }) {
  const bubble = board.node.value && board.bubbles.value.get(board.node.value.name);
  if (!bubble || board.draft.value || board.tool.value) return null;
  const at = (y: number) => `translate(${plus(bubble.centre, [bubble.width / 2 + 14, y]).join()})`;
  return (
    <g aria-hidden="true">
      <g class="handle" transform={at(-bubble.radius)}>
        <title>Drag to draw an arrow</title>
        <circle r="11" />
        <path d="M-5 0h10M1-4l4 4-4 4" />
      </g>
      <g class="handle hidden-cause" transform={at(bubble.radius)}>
        <title>Drag to draw a hidden cause</title>
        <circle r="11" />
        <path d="M-6 0h12M3-3l3 3-3 3M-3-3l-3 3 3 3" />
      </g>
    </g>
  );
}

export function Canvas({ board }: { board: Board }) {
  const ref = useRef<SVGSVGElement>(null);

  useLayoutEffect(() => {
    const svg = ref.current;
    if (!svg) return;
    const measure = () => {
      const { width, height } = svg.getBoundingClientRect();
      if (width === 0 || [width, height].join() === board.size.value.join()) return;
      board.size.value = [width, height];
      board.held.value = undefined;
    };
    const observer = new ResizeObserver(measure);
    observer.observe(svg);
    measure();
    return () => observer.disconnect();
  }, [board]);

  return (
    <svg
      ref={ref}
      id="canvas"
      class={board.tool.value || board.draft.value ? "linking" : ""}
      role="listbox"
      aria-label="The graph"
      aria-describedby="canvas-hint"
      aria-activedescendant={board.chosen.value && "chosen"}
      tabindex={0}
      onPointerDown={(event) => press(board, event, event.currentTarget)}
      onPointerMove={(event) => {
        const draft = board.draft.value;
        if (draft && event.buttons === 0)
          board.draft.value = { ...draft, to: pixelOf(event, event.currentTarget) };
      }}
      onDblClick={(event) => {
        const pixel = pixelOf(event, event.currentTarget);
        if (event.target === event.currentTarget && board.nodeAt(pixel) === undefined) board.add(pixel);
        else board.naming.value = board.node.value?.name;
      }}
      onWheel={(event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        const factor = Math.exp(-Math.min(Math.max(event.deltaY, -25), 25) / 100);
        board.held.value = zoomed(board.view.value, factor, pixelOf(event, event.currentTarget));
      }}
      onKeyDown={(event) => {
        if (pressKey(board, event)) event.preventDefault();
      }}
    >
      <Drawing
        picture={board.picture.value}
        bubbles={board.bubbles.value}
        cut={cut.value}
        paths={openPaths.value}
        chosen={board.chosen.value}
      />
      <Draft board={board} />
      <Handles board={board} />
    </svg>
  );
}
