import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { openPaths, type OpenPath } from "../state/picture";
import { ask, json } from "../state/requests";
import { useJob, useJson, type Run } from "../state/useJob";
import { useHtml } from "../ui/Measured";
import { Options } from "../ui/Options";
import { Outcome } from "../ui/Outcome";
import { Report } from "../ui/Report";
import { asksNothing, Invitation } from "./Invitation";
import { useModelJob } from "./useModelJob";

/** A list is cut short, unless its own option says otherwise. */
function useListing(job: string, limit: number) {
  return { ...ask(job, {}, { limit }), outputs: { html: useHtml() } };
}

function Section({
  title,
  run,
  children,
}: {
  title: string;
  run: Run<"html">;
  children?: ComponentChildren;
}) {
  return (
    <section class="part">
      <h2>{title}</h2>
      <Outcome run={run}>{({ html }) => <Report html={html} />}</Outcome>
      {children}
    </section>
  );
}

const mostPaths = 500;

/** Colours the open paths in the picture, and says so. */
function PathColours() {
  const run = useJob({ ...ask("graph paths", { open: true, limit: mostPaths }), outputs: { json } });
  const found = useJson<{ paths: OpenPath[]; cut: boolean }>(run.reply)?.[0];
  useLayoutEffect(() => {
    openPaths.value = found?.paths ?? [];
    return () => (openPaths.value = []);
  }, [found]);
  if (!found) return null;
  return (
    <p class="aside legend">
      In the picture, open paths are <span class="good">green</span> if causal and{" "}
      <span class="bad">red</span> if they bias.
      {found.cut && ` Only the ${mostPaths} shortest are coloured.`}
    </p>
  );
}

export function AdjustmentPanel() {
  const request = useListing("graph adjust", 30);
  const sets = useModelJob(asksNothing() ? undefined : request);
  const paths = useJob(useListing("graph paths", 12));
  const doors = useJob(useListing("graph frontdoor", 12));
  const instruments = useJob(useListing("graph instruments", 12));
  if (asksNothing()) return <Invitation />;
  // A fault in the model would be the same four times.
  const adds = (run: Run<"html">) => run.reply?.ok !== false || sets.reply?.ok !== false;
  return (
    <>
      <Section title="Adjustment sets" run={sets}>
        <Options job="graph adjust" only="check include exclude limit optimal smallest canonical direct" />
      </Section>
      {adds(paths) && (
        <Section title="Paths" run={paths}>
          <PathColours />
          <Options job="graph paths" only="given limit open" />
        </Section>
      )}
      {adds(doors) && <Section title="Front doors" run={doors} />}
      {adds(instruments) && <Section title="Instruments" run={instruments} />}
    </>
  );
}

export function AssumptionsPanel() {
  const implied = useModelJob(useListing("graph implies", 30));
  const fragile = useJob({
    ...ask("derive", { fragile: true }),
    outputs: { html: { ...useHtml(), brief: true } },
  });
  return (
    <>
      {!asksNothing() && <Section title="What the answer rests on" run={fragile} />}
      <Section title="What data must show" run={implied}>
        <Options job="graph implies" only="limit one_per_pair local" />
      </Section>
    </>
  );
}
