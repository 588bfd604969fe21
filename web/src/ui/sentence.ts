import { picture } from "../state/picture";

/** The engine's causes are clauses. One that starts with the name of a node or a file keeps its case. */
export function sentence(clause: string): string {
  const word = /^[a-z]+(?= )/.exec(clause)?.[0];
  const keepsCase = !word || picture.peek()?.nodes.some(({ name }) => name.split(" ")[0] === word);
  const opened = keepsCase ? clause : clause.charAt(0).toUpperCase() + clause.slice(1);
  return /[.?]$/.test(opened) ? opened : `${opened}.`;
}
