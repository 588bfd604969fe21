import { picture } from "../state/picture";
import { ask, besideGraph } from "../state/requests";
import { Options } from "../ui/Options";
import { Outcome } from "../ui/Outcome";
import { Report } from "../ui/Report";
import { useModelJob } from "./useModelJob";

const offered = ["query", "use", "avoid", "alternatives", "letters", "budget", "remedies"];

export function AnswerPanel() {
  const run = useModelJob({ ...ask("derive", { witness: true }), outputs: { html: besideGraph } });
  const drawn = picture.value;
  if (run.reply?.ok === false && drawn && !drawn.has_query && !drawn.fault && !run.reply.error.place) {
    return (
      <div class="invitation">
        <strong>What would you like to know?</strong>
        <p>
          Choose a node in the picture and make it the <span class="chip exposure">exposure</span>, and make
          another the <span class="chip outcome">outcome</span>. Or type a question, such as{" "}
          <code>query P(Y | do(X))</code>.
        </p>
      </div>
    );
  }
  return (
    <>
      <Outcome run={run}>{({ html }) => <Report class="answer" html={html} />}</Outcome>
      <Options job="derive" names={(name) => offered.includes(name)} />
    </>
  );
}
