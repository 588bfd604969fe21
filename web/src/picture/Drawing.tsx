import type { Picture } from "../engine/protocol";
import type { Cut, Edge, OpenPath } from "../state/picture";
import { carried, radius, stroke, type Bubble } from "./geometry";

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
  paths?: OpenPath[];
  /** The key of the chosen node or edge. With it, even empty, they can all be chosen. */
  chosen?: string;
}

/** The nodes and edges, inside an `svg`. */
export function Drawing({ picture, bubbles, cut, paths = [], chosen }: Props) {
  const laidOut = new Map(picture.nodes.map(({ name, at }) => [name, at]));
  const removed = new Set(cut?.removed.map(edgeKey));
  const edgesOn = (causal: boolean) =>
    new Set(paths.flatMap(({ kind, edges }) => ((kind === "causal") === causal ? edges.map(edgeKey) : [])));
  const [causal, biasing] = [edgesOn(true), edgesOn(false)];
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
    const looks = [
      "link",
      edge.link === "<->" && "hidden-cause",
      removed.has(key) && "removed",
      biasing.has(key) ? "bad" : causal.has(key) && "good",
    ];
    return (
      <g key={key} class={looks.filter(Boolean).join(" ")} {...choosable(key, describe(edge))}>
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
    const [, letter, digits] = /^([A-Za-z])(\d+)$/.exec(label) ?? [];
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
        <text dy="0.3em">
          {digits ? (
            <>
              {letter}
              <tspan dy="0.25em">{digits}</tspan>
            </>
          ) : (
            label
          )}
        </text>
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
