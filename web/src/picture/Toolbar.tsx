import {
  CirclePlus,
  Maximize,
  MousePointer2,
  MoveRight,
  Redo2,
  Spline,
  Undo2,
  WandSparkles,
  ZoomIn,
  ZoomOut,
} from "lucide-preact";
import { IconButton } from "../ui/IconButton";
import type { Board } from "./board";
import { times } from "./geometry";
import { zoomed } from "./view";

const tools = [
  { tool: undefined, icon: MousePointer2, label: "Move" },
  { tool: "->", icon: MoveRight, label: "Arrow" },
  { tool: "<->", icon: Spline, label: "Hidden cause" },
] as const;

export function Toolbar({ board, undo, redo }: { board: Board; undo: () => void; redo: () => void }) {
  const zoom = (factor: number) =>
    (board.held.value = zoomed(board.view.value, factor, times(board.size.value, 0.5)));
  return (
    <div class="toolbar">
      <div class="floating" role="group" aria-label="Tools">
        <IconButton icon={CirclePlus} label="Node" worded onClick={() => board.add()} />
        <hr />
        {tools.map(({ tool, icon, label }) => (
          <IconButton
            key={label}
            icon={icon}
            label={label}
            worded
            aria-pressed={board.tool.value === tool}
            onClick={() =>
              ([board.tool.value, board.draft.value, board.chosen.value] = [tool, undefined, ""])
            }
          />
        ))}
      </div>
      <div class="floating" role="group" aria-label="History and view">
        <IconButton icon={Undo2} label="Undo" onClick={undo} />
        <IconButton icon={Redo2} label="Redo" onClick={redo} />
        <hr />
        <IconButton icon={WandSparkles} label="Arrange" onClick={() => board.change([{ do: "arrange" }])} />
        <IconButton icon={ZoomOut} label="Zoom out" data-spare onClick={() => zoom(0.8)} />
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => zoom(1.25)} />
        <IconButton icon={Maximize} label="Fit" onClick={() => (board.held.value = undefined)} />
      </div>
    </div>
  );
}
