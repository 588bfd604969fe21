import type { Point } from "../engine/protocol";
import type { Board } from "./board";
import { nodeKey } from "./Drawing";
import { length, minus, plus } from "./geometry";

/** What a press becomes, once it is known whether the pointer moves. */
interface Gesture {
  move: (pixel: Point) => void;
  drop?: (pixel: Point) => void;
  tap?: () => void;
}

/** A hand may shake this much in a tap. */
const slack = 5;

export function pixelOf(event: MouseEvent, svg: Element): Point {
  const { left, top } = svg.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

function gestureAt(board: Board, start: Point, target: Element): Gesture {
  const handle = target.closest(".handle");
  const pressed = handle ? board.node.value?.name : board.nodeAt(start);
  const draft = board.draft.value;
  board.draft.value = undefined;

  if (pressed === undefined) {
    board.chosen.value = target.closest("[data-key]")?.getAttribute("data-key") ?? "";
    const view = board.view.value;
    return {
      move: (pixel) => (board.held.value = { ...view, origin: plus(view.origin, minus(pixel, start)) }),
    };
  }

  const from = () => board.currentName(pressed);
  const link = handle
    ? handle.classList.contains("hidden-cause")
      ? "<->"
      : "->"
    : (draft?.link ?? board.tool.value);
  if (link) {
    return {
      move: (to) => (board.draft.value = { from: from(), link, to }),
      drop: (pixel) => {
        const to = board.nodeAt(pixel);
        board.draft.value = undefined;
        if (to === undefined) board.add(pixel, { from: from(), link });
        else board.link(from(), link, to);
      },
      tap: () => {
        if (draft && !handle) board.link(draft.from, link, from());
        else board.draft.value = { from: from(), link };
      },
    };
  }

  board.chosen.value = nodeKey(pressed);
  const grip = minus(board.bubbles.value.get(pressed)?.centre ?? start, start);
  return { move: (pixel) => board.drag(from(), plus(pixel, grip)), drop: () => board.drop(from()) };
}

/** Follows a press of a mouse, a finger or a pen to its end. */
export function press(board: Board, event: PointerEvent, svg: SVGSVGElement): void {
  if (event.button !== 0 || !event.isPrimary || !(event.target instanceof Element)) return;
  const start = pixelOf(event, svg);
  const gesture = gestureAt(board, start, event.target);
  const over = new AbortController();
  let dragged = false;
  const on = (type: "pointermove" | "pointerup" | "pointercancel", act: (pixel: Point) => void) => {
    const listener = (later: PointerEvent) => {
      if (later.pointerId !== event.pointerId) return;
      if (type !== "pointermove") over.abort();
      const [x, y] = pixelOf(later, svg);
      const [width, height] = board.size.value;
      act([Math.min(Math.max(x, 0), width), Math.min(Math.max(y, 0), height)]);
    };
    addEventListener(type, listener, { signal: over.signal });
  };
  on("pointermove", (pixel) => {
    dragged ||= length(minus(pixel, start)) > slack;
    if (dragged) gesture.move(pixel);
  });
  on("pointerup", (pixel) => (dragged ? gesture.drop?.(pixel) : gesture.tap?.()));
  on("pointercancel", () => {
    board.draft.value = undefined;
    board.moved.value = new Map();
  });
}
