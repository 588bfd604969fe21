import { Download } from "lucide-preact";
import type { Format } from "../engine/protocol";
import { ask, askCheck, askData, type Question } from "../state/requests";
import { work } from "../state/session";
import { IconButton } from "../ui/IconButton";
import { download, saveFile } from "./files";

/** That of the open panel, or else the derivation. */
function report(): [string, Question] {
  const { tab, dataJob } = work.value;
  if (tab === "data") return [dataJob.replace("graph ", ""), askData()];
  if (tab === "proof") return ["marked-proof", askCheck()];
  if (tab === "adjustment") return ["adjustment", ask("graph adjust")];
  return ["derivation", ask("derive", { witness: true, fragile: tab === "assumptions" })];
}

export function Downloads() {
  const [stem, question] = report();
  const item = (title: string, name: string, save: () => unknown) => (
    <button popovertarget="downloads" popovertargetaction="hide" onClick={save}>
      {title} <small>{name}</small>
    </button>
  );
  const written = (title: string, name: string, asked: Question, format: Format) =>
    item(title, name, () => download(name, asked, { format }));
  return (
    <>
      <IconButton icon={Download} label="Download" worded popovertarget="downloads" />
      <div id="downloads" class="menu floating" popover="auto">
        <h2>The report</h2>
        {written("Web page", `${stem}.html`, question, "html")}
        {written("LaTeX", `${stem}.tex`, question, "latex")}
        {written("Markdown", `${stem}.md`, question, "markdown")}
        <h2>The picture</h2>
        {written("SVG", "graph.svg", ask("graph draw"), "svg")}
        {written("TikZ", "graph.tex", ask("graph draw"), "tikz")}
        <h2>The model</h2>
        {item("Query file", "model.causal", () => saveFile("model.causal", work.value.text))}
        {written("dagitty", "graph.dagitty", ask("graph convert"), "dagitty")}
        {written("DOT", "graph.dot", ask("graph convert"), "dot")}
      </div>
    </>
  );
}
