import type { Picture, Point } from "../engine/protocol";
import { length, minus, plus, radius, times, type Bubble } from "./geometry";

export type Places = ReadonlyMap<string, Point>;

/** How the places of the nodes become pixels. */
export interface View {
  origin: Point;
  /** Pixels for a unit of place. */
  scale: number;
  /** Pixels for a point of a node's size. */
  zoom: number;
}

export const isPlaced = (picture: Picture): boolean => picture.nodes.every((node) => node.pos);

/** The text's own positions if it has them all, so that to move one node leaves the others as they are. */
export function placesOf(picture: Picture): Places {
  const placed = isPlaced(picture);
  return new Map(picture.nodes.map((node) => [node.name, (placed ? node.pos : undefined) ?? node.at]));
}

export const toScreen = (view: View, place: Point): Point => plus(view.origin, times(place, view.scale));

/** With no more digits than a pixel needs. */
export function toPlace(view: View, pixel: Point): Point {
  const digits = Math.min(Math.max(Math.round(Math.log10(view.scale)), 0), 20);
  const [x, y] = times(minus(pixel, view.origin), 1 / view.scale);
  return [Number(x.toFixed(digits)), Number(y.toFixed(digits))];
}

export function bubblesOf(picture: Picture, view: View, moved?: Places): Map<string, Bubble> {
  const places = placesOf(picture);
  return new Map(
    picture.nodes.map(({ name, width, at }) => [
      name,
      {
        centre: toScreen(view, moved?.get(name) ?? places.get(name) ?? at),
        width: width * view.zoom,
        radius: radius * view.zoom,
      },
    ]),
  );
}

/** Shows it all in a box of this size, clear of the margin. */
export function fitted(picture: Picture, size: Point, margin: Point, mostZoom: number): View {
  const [first] = picture.nodes;
  if (!first) return { origin: [0, 0], scale: 1.5, zoom: mostZoom };
  const room = minus(size, times(margin, 2));
  const fill = Math.max(Math.min(room[0] / picture.size[0], room[1] / picture.size[1]), 0.05);
  const zoom = Math.min(fill, mostZoom);
  const spread = Math.min(fill, 1.5 * zoom);
  const places = placesOf(picture);
  const anchor = places.get(first.name) ?? first.at;
  const extent = (points: Point[], from: Point) =>
    Math.max(...points.map((each) => length(minus(each, from))));
  const pointsPerUnit =
    extent(
      picture.nodes.map(({ at }) => at),
      first.at,
    ) / extent([...places.values()], anchor);
  const scale = spread * (Number.isFinite(pointsPerUnit) && pointsPerUnit > 0 ? pointsPerUnit : 1);
  const anchorOnScreen = plus(times(size, 0.5), times(minus(first.at, times(picture.size, 0.5)), spread));
  return { origin: minus(anchorOnScreen, times(anchor, scale)), scale, zoom };
}

export function zoomed(view: View, factor: number, around: Point): View {
  if (view.zoom * factor > 8 || (factor < 1 && view.zoom < 0.1)) return view;
  const origin = plus(around, times(minus(view.origin, around), factor));
  return { origin, scale: view.scale * factor, zoom: view.zoom * factor };
}

/** Whether a new picture is the old one with a change, so that the view had better stay. */
export function continues(old: Picture, next: Picture): boolean {
  if (!isPlaced(old) || !isPlaced(next)) return false;
  const before = placesOf(old);
  return [...placesOf(next)].some(([name, place]) => before.get(name)?.join() === place.join());
}
