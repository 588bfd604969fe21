import { useLayoutEffect } from "preact/hooks";
import type { Reply, Request } from "../engine/protocol";
import { modelMarks } from "../state/picture";
import { useJob, type Run } from "../state/useJob";
import { refusalMarks, type Mark } from "../text/marks";

/** Runs a panel's job, and marks in the model's text what the job refuses there, and what `more` finds. */
export function useModelJob<Key extends string>(
  request: Request<Key> | undefined,
  more: (reply: Reply<Key> | undefined) => Mark[] = () => [],
): Run<Key> {
  const run = useJob(request);
  const marks = run.fresh ? [...refusalMarks(run.reply, "model"), ...more(run.reply)] : undefined;
  const key = JSON.stringify(marks);
  useLayoutEffect(() => {
    modelMarks.value = marks;
    // eslint-disable-next-line react-hooks/exhaustive-deps -- the key stands for the marks
  }, [key]);
  return run;
}
