import type { Picture, Point } from "../engine/protocol";
import { drawing } from "../state/engines";
import type { Cut } from "../state/picture";
import { asModel, json } from "../state/requests";
import { useJob, useJson } from "../state/useJob";
import { Drawing, describe } from "./Drawing";
import { bubblesOf, fitted } from "./view";

interface Props {
  text: string;
  size: Point;
  mostZoom: number;
  cut?: Cut;
}

/** The graph of a text, only to look at. */
export function Figure({ text, size, mostZoom, cut }: Props) {
  const run = useJob(
    { job: "graph outline", arguments: { graph: asModel(text) }, outputs: { json } },
    drawing,
  );
  const picture = useJson<Picture>(run.reply)?.[0];
  return (
    <svg
      class="figure"
      viewBox={`0 0 ${size.join(" ")}`}
      role="img"
      aria-label={picture?.edges.map(describe).join("; ")}
    >
      {picture && (
        <Drawing
          picture={picture}
          bubbles={bubblesOf(picture, fitted(picture, size, [12, 8], mostZoom))}
          cut={cut}
        />
      )}
    </svg>
  );
}
