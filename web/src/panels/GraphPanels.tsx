import { ask, besideGraph } from "../state/requests";
import { useJob, type Run } from "../state/useJob";
import { Options } from "../ui/Options";
import { Outcome } from "../ui/Outcome";
import { Report } from "../ui/Report";
import { useModelJob } from "./useModelJob";

const outputs = { html: besideGraph };

/** A list is cut short, unless its own option says otherwise. */
const listing = (job: string, limit: number) => ({ ...ask(job, {}, { limit }), outputs });

function Section({
  title,
  run,
  job,
  names = [],
}: {
  title: string;
  run: Run<"html">;
  job?: string;
  names?: string[];
}) {
  return (
    <section class="part">
      <h2>{title}</h2>
      <Outcome run={run}>{({ html }) => <Report html={html} />}</Outcome>
      {job && <Options job={job} names={(name) => name === "limit" || names.includes(name)} />}
    </section>
  );
}

export function AdjustmentPanel() {
  const sets = useModelJob(listing("graph adjust", 30));
  const paths = useJob(listing("graph paths", 12));
  const doors = useJob(listing("graph frontdoor", 12));
  const instruments = useJob(listing("graph instruments", 12));
  // A fault in the model would be the same four times.
  const others = (run: Run<"html">) => run.reply?.ok !== false || sets.reply?.ok !== false;
  return (
    <>
      <Section
        title="Adjustment sets"
        run={sets}
        job="graph adjust"
        names={["check", "include", "exclude", "optimal", "smallest", "canonical", "direct"]}
      />
      {others(paths) && <Section title="Paths" run={paths} job="graph paths" names={["given", "open"]} />}
      {others(doors) && <Section title="Front doors" run={doors} />}
      {others(instruments) && <Section title="Instruments" run={instruments} />}
    </>
  );
}

export function AssumptionsPanel() {
  const implied = useModelJob(listing("graph implies", 30));
  const fragile = useJob({
    ...ask("derive", { fragile: true }),
    outputs: { html: { ...besideGraph, brief: true } },
  });
  return (
    <>
      <Section title="What the answer rests on" run={fragile} />
      <Section
        title="What data must show"
        run={implied}
        job="graph implies"
        names={["one_per_pair", "local"]}
      />
    </>
  );
}
