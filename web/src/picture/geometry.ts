import type { Picture, Point } from "../engine/protocol";

export const plus = (a: Point, b: Point): Point => [a[0] + b[0], a[1] + b[1]];
export const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1]];
export const times = (a: Point, factor: number): Point => [a[0] * factor, a[1] * factor];
export const length = (a: Point): number => Math.hypot(...a);
const normal = ([x, y]: Point): Point => [-y, x];
const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1];

/** In the engine's points, like a node's width. */
export const radius = 9.5;

/** A circle, or a box with round ends, in pixels. */
export interface Bubble {
  centre: Point;
  width: number;
  radius: number;
}

/** Negative inside. */
export function distanceTo(bubble: Bubble, point: Point): number {
  const [x, y] = minus(point, bubble.centre);
  return Math.hypot(Math.max(Math.abs(x) - bubble.width / 2 + bubble.radius, 0), y) - bubble.radius;
}

/** The control point that bends one chord as another is bent, so that a curve follows its nodes. */
export function carried(control: Point, [from, to]: [Point, Point], [newFrom, newTo]: [Point, Point]): Point {
  const [chord, newChord, offset] = [minus(to, from), minus(newTo, newFrom), minus(control, from)];
  const bent = plus(times(newChord, dot(offset, chord)), times(normal(newChord), dot(offset, normal(chord))));
  return plus(newFrom, times(bent, 1 / (dot(chord, chord) || 1)));
}

export interface Stroke {
  line: string;
  heads: string;
}

/** The SVG paths of an edge, from the rim of one bubble to that of another. */
export function stroke(
  from: Bubble,
  control: Point,
  to: Bubble,
  link: Picture["edges"][number]["link"],
): Stroke {
  const between = (a: Point, b: Point, time: number) => plus(a, times(minus(b, a), time));
  const blossom = (s: number, t: number) =>
    between(between(from.centre, control, s), between(control, to.centre, s), t);
  const at = (time: number) => blossom(time, time);
  const unit = from.radius / radius;
  const timeAt = (bubble: Bubble, inside: number, distance: number) => {
    let outside = 1 - inside;
    for (let i = 0; i < 12; ++i) {
      const middle = (inside + outside) / 2;
      if (distanceTo(bubble, at(middle)) < distance * unit) inside = middle;
      else outside = middle;
    }
    return outside;
  };
  let heads = "";
  const end = (bubble: Bubble, time: number, hasHead: boolean) => {
    if (!hasHead) return timeAt(bubble, time, 0);
    const stop = timeAt(bubble, time, 4.5);
    const tip = at(timeAt(bubble, time, 1));
    const behind = minus(at(stop), tip);
    const back = times(behind, (5.5 * unit) / (length(behind) || 1));
    const side = times(normal(back), 0.38);
    const corners = [plus(back, side), times(back, 0.75), minus(back, side)].map((each) => plus(tip, each));
    heads += `M${[tip, ...corners].join(" ")}Z`;
    return stop;
  };
  const start = end(from, 0, link === "<->");
  const stop = end(to, 1, link !== "--");
  return { line: `M${at(start).join()} Q${blossom(start, stop).join()} ${at(stop).join()}`, heads };
}
