import { picture } from "../state/picture";
import { ask, optionsOf } from "../state/requests";
import { work } from "../state/session";
import { useHtml } from "../ui/Measured";
import { Options } from "../ui/Options";
import { Outcome } from "../ui/Outcome";
import { Report } from "../ui/Report";
import { useModelJob } from "./useModelJob";

function Invitation() {
  return (
    <div class="invitation">
      <strong>What would you like to know?</strong>
      <p>
        Draw a graph, or paste one. Make one node the <span class="chip exposure">exposure</span> and another
        the <span class="chip outcome">outcome</span>, or type a question, such as{" "}
        <code>query P(Y | do(X))</code>.
      </p>
    </div>
  );
}

export function AnswerPanel() {
  const request = { ...ask("derive", { witness: true }), outputs: { html: useHtml() } };
  const drawn = picture.value;
  const asksNothing = drawn && !drawn.has_query && !drawn.fault && !optionsOf("derive").query;
  const run = useModelJob(asksNothing || work.value.text.trim() === "" ? undefined : request);
  if (asksNothing) return <Invitation />;
  return (
    <>
      <Outcome run={run}>{({ html }) => <Report class="answer" html={html} />}</Outcome>
      <Options job="derive" only="use avoid alternatives budget letters remedies" />
    </>
  );
}
