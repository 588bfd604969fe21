import type { Point, Role } from "../engine/protocol";
import type { Board } from "./board";
import { edgeKey, nodeKey } from "./Drawing";
import { plus, times } from "./geometry";

/** Each role, with its key. */
export const roleKeys: [Role, string][] = [
  ["exposure", "e"],
  ["outcome", "o"],
  ["adjusted", "j"],
  ["latent", "l"],
  ["selected", "s"],
  ["transport", "t"],
];

const directions: Record<string, Point> = {
  arrowleft: [-1, 0],
  arrowright: [1, 0],
  arrowup: [0, -1],
  arrowdown: [0, 1],
};

export function toggleRole(board: Board, role: Role): void {
  const node = board.node.value;
  if (node) board.change([{ do: node.roles.includes(role) ? "unmark" : "mark", node: node.name, role }]);
}

/** Goes through the nodes from left to right, and then the edges. */
function step(board: Board, by: number): void {
  const { nodes, edges } = board.picture.value;
  const keys = nodes
    .toSorted((a, b) => a.at[0] - b.at[0] || a.at[1] - b.at[1])
    .map(({ name }) => nodeKey(name));
  if (!board.draft.value) keys.push(...edges.map(edgeKey));
  const at = keys.indexOf(board.chosen.value);
  board.chosen.value = keys.at(at < 0 ? Math.min(by, 0) : (at + by) % keys.length) ?? "";
}

/** Says whether the key meant something. */
export function pressKey(board: Board, event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  const key = event.key.toLowerCase();
  const node = board.node.value?.name;
  const draft = board.draft.value;
  const direction = directions[key];
  const role = roleKeys.find(([, own]) => own === key)?.[0];

  if (key === "n") board.add();
  else if (key === "delete" || key === "backspace") board.removeChosen();
  else if (key === "escape" && draft) board.draft.value = undefined;
  else if (key === "escape") [board.chosen.value, board.tool.value] = ["", undefined];
  else if (direction && !event.shiftKey) step(board, direction[0] + direction[1]);
  else if (node === undefined) return false;
  else if (direction) {
    board.drag(node, plus(board.bubbles.value.get(node)?.centre ?? [0, 0], times(direction, 16)));
    board.drop(node);
  } else if (key === "enter" && draft) board.link(draft.from, draft.link, node);
  else if (key === "enter" && board.tool.value) board.draft.value = { from: node, link: board.tool.value };
  else if (key === "enter" || key === "f2") board.naming.value = node;
  else if (key === "a" || key === "h") board.draft.value = { from: node, link: key === "a" ? "->" : "<->" };
  else if (role) toggleRole(board, role);
  else return false;
  return true;
}
