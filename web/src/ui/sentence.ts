/** The engine's causes are clauses. One that may start with a name keeps its case. */
export function sentence(clause: string): string {
  const opening = clause.replace(/^(an?|the|there|this|that|it|no|not|cannot|expected|only|one)\b/, (word) =>
    word.replace(/./, (letter) => letter.toUpperCase()),
  );
  return /[.?]$/.test(opening) ? opening : `${opening}.`;
}
