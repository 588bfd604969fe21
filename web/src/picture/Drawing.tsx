import type { Picture } from "../engine/protocol";
import type { Cut } from "../state/picture";
import { carried, radius, stroke, type Bubble } from "./geometry";

export type Edge = Pick<Picture["edges"][number], "from" | "to" | "link">;

// Tell a node or an edge from all others, whatever their names.
export const nodeKey = (name: string): string => JSON.stringify([name]);
export const edgeKey = ({ from, link, to }: Edge): string => JSON.stringify([from, link, to]);

export function describe({ from, link, to }: Edge): string {
  if (link === "->") return `Arrow from ${from} to ${to}`;
  return `${link === "<->" ? "Hidden cause of" : "Undirected edge between"} ${from} and ${to}`;
}

interface Props {
  picture: Picture;
  bubbles: ReadonlyMap<string, Bubble>;
  cut?: Cut;
  /** The key of the chosen node or edge. With it, even empty, they can all be chosen. */
  chosen?: string;
}

/** The nodes and edges, inside an `svg`. */
export function Drawing({ picture, bubbles, cut, chosen }: Props) {
  const laidOut = new Map(picture.nodes.map(({ name, at }) => [name, at]));
  const removed = new Set(cut?.removed.map(edgeKey));
  const choosable = (key: string, label: string) =>
    chosen === undefined
      ? {}
      : {
          role: "option" as const,
          id: key === chosen ? "chosen" : undefined,
          "data-key": key,
          "aria-label": label,
          "aria-selected": key === chosen,
        };

  const edges = picture.edges.map((edge) => {
    const [from, to] = [bubbles.get(edge.from), bubbles.get(edge.to)];
    const [oldFrom, oldTo] = [laidOut.get(edge.from), laidOut.get(edge.to)];
    if (!from || !to || !oldFrom || !oldTo) return null;
    const control = carried(edge.control, [oldFrom, oldTo], [from.centre, to.centre]);
    const { line, heads } = stroke(from, control, to, edge.link);
    const key = edgeKey(edge);
    const looks = `${edge.link === "<->" ? " hidden-cause" : ""}${removed.has(key) ? " removed" : ""}`;
    return (
      <g key={key} class={`link${looks}`} {...choosable(key, describe(edge))}>
        <path class="reach" d={line} />
        <path class="line" d={line} />
        <path class="heads" d={heads} />
      </g>
    );
  });

  const nodes = picture.nodes.map(({ name, label, roles }) => {
    const bubble = bubbles.get(name);
    if (!bubble) return null;
    const side = (["a", "b", "given"] as const).find((set) => cut?.[set].includes(name)) ?? "aside";
    const square = roles.some((role) => ["indicator", "selected", "transport"].includes(role));
    const box = (margin: number) => ({
      x: -bubble.width / 2 - margin,
      y: -bubble.radius - margin,
      width: bubble.width + 2 * margin,
      height: 2 * (bubble.radius + margin),
      rx: (square ? 3 : bubble.radius) + margin,
    });
    return (
      <g
        key={nodeKey(name)}
        class={["bubble", ...roles, cut ? `cut-${side}` : ""].join(" ")}
        transform={`translate(${bubble.centre.join()})`}
        {...choosable(nodeKey(name), [name, ...roles].join(", "))}
      >
        <rect class="halo" {...box(5)} />
        <rect class="body" {...box(0)} />
        <text dy="0.3em">{label}</text>
      </g>
    );
  });

  const [any] = bubbles.values();
  return (
    <g class="drawing" style={{ "--zoom": `${(any?.radius ?? radius) / radius}px` }}>
      {edges}
      {nodes}
    </g>
  );
}
