import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

// Only colours. What the text means is for the engine to say.
const looks: [RegExp, string | null][] = [
  [/^(#(?!\d)|\/\/).*/, "comment"],
  [/^\[pos="[^"]*"\]|^,? ?pos="[^"]*"/, "meta"],
  [/^"([^"\\]|\\.)*"/, null],
  [/^(<->|->|<-|--|_\|\|_)/, "operator"],
  [/^(p?dag|digraph|query|known|assume|let|order|proof|model|from|by|do|sum)(?![\p{L}\d.])/u, "keyword"],
  [/^[\p{L}\d_.]+|^./su, null],
];

export const colours = [
  StreamLanguage.define({
    token: (stream) => looks.find(([pattern]) => stream.match(pattern))?.[1] ?? null,
    languageData: { commentTokens: { line: "#" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.comment, tags.meta], color: "var(--faint)" },
      { tag: tags.keyword, color: "var(--accent)" },
      { tag: tags.operator, color: "var(--orange-ink)" },
    ]),
  ),
];
